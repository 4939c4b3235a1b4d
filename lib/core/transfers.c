/* Plans the copies that bring a buffer's stale bytes up to date. */
#include "lib/core/buffer.h"
#include "lib/core/lane.h"
#include "lib/core/pointers.h"

enum { NO_SOURCE = SITE_COUNT };

/* A transfer of this size takes less time than one stream needs to wait for another. */
enum { SMALL_BYTES = 1 << 10 };

/* One leg of a journey: from a device to the host, or from the host to a device. */
struct leg {
    sy_buffer *buffer;
    unsigned to, final_site;
    struct lane_set *lanes;
    bool is_awaited;
};

static bool is_valid_at(const struct segment *segment, unsigned site)
{
    return segment->valid >> site & 1;
}

/* Where the host's copy is stale, only the site of the last write is valid. */
static unsigned source_of(const struct segment *segment, const struct leg *leg)
{
    if (!segment->valid || is_valid_at(segment, leg->final_site) || is_valid_at(segment, leg->to))
        return NO_SOURCE;
    return __builtin_ctz(segment->valid);
}

/* Transfers have lanes of their own so that they overlap kernels, but the kernels' lane is quicker where there is
   nothing to overlap. */
static struct lane *choose_lane(const struct leg *leg, unsigned from, const struct access *part)
{
    if (leg->to != HOST_SITE)
        return part->end - part->start <= SMALL_BYTES ? &leg->lanes->run : &leg->lanes->in;
    struct lane_set *lanes = leg->buffer->replicas[from]->writer;
    const struct segment *segment = segments_find(&leg->buffer->segments, part->start);
    const struct command *writer = segment->uses.count ? ticket_command(segment->uses.items[0].ticket) : NULL;
    return leg->is_awaited && writer && writer == lanes->run.last ? &lanes->run : &lanes->out;
}

static struct command *new_transfer(const struct leg *leg, unsigned from, const struct access *part)
{
    sy_buffer *buffer = leg->buffer;
    if (!buffer_provide_on_host(buffer))
        return NULL;
    struct lane *lane = choose_lane(leg, from, part);
    struct work work = {.kind = WORK_TRANSFER,
                        .move = {.to = buffer_place(buffer, leg->to, part->start, lane->engine),
                                 .from = buffer_place(buffer, from, part->start, lane->engine),
                                 .bytes = part->end - part->start,
                                 .from_site = from}};
    struct command *command = command_new(&work, lane, leg->to);
    if (!command)
        return NULL;
    command->wants_marker_after = leg->to == HOST_SITE || lane != &leg->lanes->run;
    /* Drivers finish a copy to ordinary memory before they return. */
    command->may_block = !leg->is_awaited && (!work.move.to.allocation || move_is_slow_to_issue(&work));
    return command;
}

static bool transfer(const struct leg *leg, unsigned from, size_t start, size_t end)
{
    struct access part = {leg->buffer, start, end, SY_READ};
    struct command *command = new_transfer(leg, from, &part);
    if (!command)
        return false;
    bool is_prepared = command_add_access(command, &part);
    EACH_SEGMENT (segment, &leg->buffer->segments, start, end)
        is_prepared = is_prepared && segment_follow_filler(segment, command, from) && segment_reserve(segment);
    if (!is_prepared) {
        command_discard(command);
        return false;
    }
    EACH_SEGMENT (segment, &leg->buffer->segments, start, end) {
        segment->valid |= UINT32_C(1) << leg->to;
        segment_add_use(segment, command, leg->to);
    }
    command_commit(command);
    return true;
}

/* Neighbours that come from the same site travel together. */
static bool travel(const struct leg *leg, size_t start, size_t end)
{
    EACH_SEGMENT (segment, &leg->buffer->segments, start, end) {
        unsigned from = source_of(segment, leg);
        if (from == NO_SOURCE)
            continue;
        size_t run_start = segment->start;
        while (segment->end < end && source_of(segment->next, leg) == from)
            segment = segment->next;
        if (!transfer(leg, from, run_start, segment->end))
            return false;
    }
    return true;
}

bool buffer_bring(const struct access *part, unsigned site, struct lane_set *lanes, bool is_awaited)
{
    struct leg home = {part->buffer, HOST_SITE, site, lanes, is_awaited}, onward = home;
    onward.to = site;
    return segments_cut(&part->buffer->segments, part->start, part->end) && travel(&home, part->start, part->end) &&
           (site == HOST_SITE || travel(&onward, part->start, part->end));
}
