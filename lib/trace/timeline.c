/* Writes the Trace Event Format, which Perfetto opens: a device is a process there, and a track is a thread. */
#include "lib/trace/text.h"

#include <inttypes.h>

static void write_text(FILE *file, const char *text)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            putc('\\', file);
        putc(*text, file);
    }
}

static void write_time(FILE *file, const char *key, int64_t nanoseconds)
{
    fprintf(file, ",\"%s\":%" PRId64 ".%03" PRId64, key, nanoseconds / 1000, nanoseconds % 1000);
}

/* Perfetto takes a thread with its process's number for the main one, so the two do not share numbers. */
static void begin_event(FILE *file, const struct journal *journal, char phase, size_t track, const char *name)
{
    fprintf(file, "{\"ph\":\"%c\",\"pid\":%zu,\"tid\":%zu,\"name\":\"", phase,
            journal->tracks.count + journal_first_track(journal, track) + 1, track + 1);
    write_text(file, name);
    putc('"', file);
}

static void write_track(FILE *file, const struct journal *journal, size_t index)
{
    const struct track *track = &journal->tracks.items[index];
    fputs(index ? ",\n" : "", file);
    if (journal_first_track(journal, index) == index) {
        begin_event(file, journal, 'M', index, "process_name");
        fputs(",\"args\":{\"name\":\"", file);
        write_text(file, track->place);
        fputs(" (", file);
        write_text(file, track->hardware);
        fputs(")\"}},\n", file);
    }
    begin_event(file, journal, 'M', index, "thread_name");
    fprintf(file, ",\"args\":{\"name\":\"%s\"}}", track->name);
}

static void write_details(FILE *file, const struct journal *journal, const struct span *span)
{
    fprintf(file, ",\"args\":{\"command\":%zu", span->number);
    if (span->kind == SPAN_KERNEL)
        fprintf(file, ",\"grid\":\"%s\"", phrase_of_grid(span).text);
    if (span->bytes)
        fprintf(file, ",\"bytes\":%zu", span->bytes);
    for (size_t i = 0; i < span->part_count; i++) {
        const struct part *part = &journal->parts.items[span->first_part + i];
        fputs(i ? ", " : ",\"buffers\":\"", file);
        if (span->kind != SPAN_TRANSFER)
            fprintf(file, "%s ", text_of_mode(part->mode));
        write_text(file, text_of_buffer(part));
        fprintf(file, "%s%s", phrase_of_part(part).text, i + 1 == span->part_count ? "\"" : "");
    }
    if (span->failure) {
        fputs(",\"failure\":\"", file);
        write_text(file, span->failure);
        putc('"', file);
    }
    putc('}', file);
}

static void write_span(FILE *file, const struct journal *journal, const struct span *span)
{
    static const char *const categories[] = {
        [SPAN_KERNEL] = "kernel", [SPAN_TRANSFER] = "transfer", [SPAN_COPY] = "copy", [SPAN_HOST] = "host",
        [SPAN_ORDER] = "order",   [SPAN_ACTIVITY] = "setup",    [SPAN_WAIT] = "wait"};
    fputs(",\n", file);
    begin_event(file, journal, 'X', span->track, span->name);
    fprintf(file, ",\"cat\":\"%s\"", categories[span->kind]);
    write_time(file, "ts", span->start);
    write_time(file, "dur", span->end - span->start);
    if (span_is_command(span))
        write_details(file, journal, span);
    putc('}', file);
}

/* Each end of an arrow belongs to the innermost span that encloses it. */
static void write_arrow_end(FILE *file, const struct journal *journal, char phase, size_t id, const struct span *span)
{
    fputs(",\n", file);
    begin_event(file, journal, phase, span->track, "before");
    fprintf(file, ",\"cat\":\"dependency\",\"bp\":\"e\",\"id\":%zu", id);
    write_time(file, "ts", span->start + 1);
    putc('}', file);
}

void write_timeline(FILE *file, const struct journal *journal)
{
    const struct span *spans = journal->spans.items;
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", file);
    for (size_t i = 0; i < journal->tracks.count; i++)
        write_track(file, journal, i);
    for (size_t i = 0; i < journal->spans.count; i++)
        if (span_has_run(&spans[i]))
            write_span(file, journal, &spans[i]);
    for (size_t i = 0; i < journal->arrows.count; i++) {
        const struct span *from = &spans[journal->arrows.items[i].from], *to = &spans[journal->arrows.items[i].to];
        if (span_has_run(from) && span_has_run(to)) {
            write_arrow_end(file, journal, 's', i + 1, from);
            write_arrow_end(file, journal, 'f', i + 1, to);
        }
    }
    fputs("\n]}\n", file);
}
