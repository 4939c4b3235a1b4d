/* What the trace has recorded, and the steps that turn it into files. Times are in nanoseconds since the start. */
#ifndef TRACE_JOURNAL_H
#define TRACE_JOURNAL_H

#include "lib/core/command.h"

#include <stdio.h>

struct part {
    const char *buffer_name; /* NULL until a kernel has been given the buffer */
    size_t buffer_number;
    size_t first, count; /* elements */
    bool is_whole;
    sy_access mode;
};

enum span_kind { SPAN_KERNEL, SPAN_TRANSFER, SPAN_COPY, SPAN_HOST, SPAN_ORDER, SPAN_ACTIVITY, SPAN_WAIT };

/* One row of the timeline: a lane, a thread, or host accesses that do not overlap. */
struct track {
    const char *name, *place, *hardware; /* "commands", "cuda:0", and the device's name */
    const device *device;                /* NULL on the host */
    const void *owner;
    int64_t busy_until;
};

/* A command, or something that a thread did. Its texts are valid UTF-8, with no control characters. */
struct span {
    enum span_kind kind;
    const char *name;
    const char *failure;
    size_t track;
    int64_t start, end;
    bool has_begun, has_ended;

    /* Of a command. Until journal_place, `start` and `end` are only bounds, from the host's side. */
    double device_seconds, device_end; /* by the device's own clock, if the first is not negative */
    size_t number;                     /* from 1 */
    const void *queue;
    bool follows_queue, is_access;
    size_t bytes;
    uint64_t global[IR_DIMENSIONS];
    uint32_t group_size[IR_DIMENSIONS];
    size_t first_part, part_count;
    size_t first_arrow, arrow_count; /* those that end at it, once journal_join has run */
};

/* Between spans, the earlier first. */
struct arrow {
    size_t from, to;
};

struct journal {
    LIST_OF(struct span) spans; /* a command comes after all that it follows */
    LIST_OF(size_t) begun;      /* the commands that ran, in the order in which they were begun */
    LIST_OF(struct part) parts;
    LIST_OF(struct track) tracks;
    LIST_OF(struct arrow) arrows;
    size_t command_count;
    bool is_cut_short;
};

static inline bool span_is_command(const struct span *span)
{
    return span->kind < SPAN_ACTIVITY;
}

static inline bool span_has_run(const struct span *span)
{
    return span->has_begun && span->has_ended;
}

/* The first of the tracks on this track's device. */
static inline size_t journal_first_track(const struct journal *journal, size_t track)
{
    size_t first = 0;
    while (journal->tracks.items[first].device != journal->tracks.items[track].device)
        first++;
    return first;
}

/* These two are false if there is no memory. */
/* Completes the arrows, sorts them by their ends, and drops those that others imply. */
bool journal_join(struct journal *journal);
/* Puts the commands on the host's clock, and host accesses on tracks. */
bool journal_place(struct journal *journal);

void write_timeline(FILE *file, const struct journal *journal);
void write_graph(FILE *file, const struct journal *journal);
/* False if there is no memory. */
bool write_table(FILE *file, const struct journal *journal);

#endif
