/* Puts commands on the host's clock.

   A device times its commands by a clock of its own, which has another origin and drifts. The host knows only that
   each ran after it was issued and before it retired. So the offset between the clocks is carried from command to
   command, and moved no more than those bounds demand. */
#include "lib/trace/journal.h"

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t nanoseconds(double seconds)
{
    return (int64_t)(seconds * 1e9);
}

static bool is_timed_by(const struct journal *journal, const struct span *span, const device *owner)
{
    return span_is_command(span) && span->device_seconds >= 0 && journal->tracks.items[span->track].device == owner;
}

static int64_t fit_offset(int64_t offset, const struct span *span)
{
    int64_t end = nanoseconds(span->device_end), start = end - nanoseconds(span->device_seconds);
    return later(offset < span->end - end ? offset : span->end - end, span->start - start);
}

/* The first command alone bounds the offset loosely, so the later ones are heard first. */
static void convert_clock(struct journal *journal, const device *owner)
{
    int64_t offset = INT64_MIN;
    for (size_t i = journal->spans.count; i-- > 0;)
        if (is_timed_by(journal, &journal->spans.items[i], owner))
            offset = fit_offset(offset, &journal->spans.items[i]);
    for (size_t i = 0; i < journal->spans.count; i++) {
        struct span *span = &journal->spans.items[i];
        if (!is_timed_by(journal, span, owner))
            continue;
        offset = fit_offset(offset, span);
        span->start = nanoseconds(span->device_end) - nanoseconds(span->device_seconds) + offset;
    }
}

/* Host accesses need not nest, as the spans of one track must. */
static bool give_free_track(struct journal *journal, struct span *access, size_t first_track)
{
    for (access->track = first_track; access->track < journal->tracks.count; access->track++)
        if (journal->tracks.items[access->track].busy_until <= access->start)
            return true;
    if (!LIST_RESERVE(journal->tracks, journal->tracks.count + 1))
        return false;
    journal->tracks.items[journal->tracks.count++] = (struct track){.name = "host accesses", .place = "host"};
    return true;
}

/* What is left of the clocks' errors must not put a command before its predecessors, or before its lane is free. */
static void keep_order(const struct journal *journal, struct span *span)
{
    span->start = later(span->start, journal->tracks.items[span->track].busy_until);
    for (size_t i = 0; i < span->arrow_count; i++)
        span->start = later(span->start, journal->spans.items[journal->arrows.items[span->first_arrow + i].from].end);
    span->end = span->start + (span->device_seconds > 0 ? nanoseconds(span->device_seconds) : 0);
}

bool journal_place(struct journal *journal)
{
    size_t recorded_tracks = journal->tracks.count;
    for (size_t i = 0; i < recorded_tracks; i++)
        if (journal->tracks.items[i].device && journal_first_track(journal, i) == i)
            convert_clock(journal, journal->tracks.items[i].device);

    for (size_t i = 0; i < journal->begun.count; i++) {
        struct span *span = &journal->spans.items[journal->begun.items[i]];
        if (span->is_access && !give_free_track(journal, span, recorded_tracks))
            return false;
        if (journal->tracks.items[span->track].device)
            keep_order(journal, span);
        /* An arrow needs a span with room for its end. */
        span->end = later(span->end, span->start + 2);
        journal->tracks.items[span->track].busy_until = span->end;
    }
    return true;
}
