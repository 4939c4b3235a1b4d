/* A ring of times for each queue that has been timed. */
#include "lib/core/timing.h"

#include <stdlib.h>
#include <sys/queue.h>

enum { KEPT = 65536 };

struct entry {
    uint64_t serial;
    double seconds;
};

struct timing {
    LIST_ENTRY(timing) link;
    uint64_t added;
    struct entry entries[KEPT];
};

static LIST_HEAD(, timing) timings;

struct timing *timing_new(void)
{
    struct timing *timing = malloc(sizeof *timing);
    if (timing) {
        timing->added = 0;
        LIST_INSERT_HEAD(&timings, timing, link);
    }
    return timing;
}

void timing_free(struct timing *timing)
{
    if (timing)
        LIST_REMOVE(timing, link);
    free(timing);
}

void timing_add(struct timing *timing, uint64_t serial)
{
    timing->entries[timing->added++ % KEPT] = (struct entry){serial, -1};
}

static struct entry *find_entry(struct timing *timing, uint64_t serial)
{
    for (uint64_t low = timing->added > KEPT ? timing->added - KEPT : 0, high = timing->added; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        struct entry *entry = &timing->entries[middle % KEPT];
        if (entry->serial == serial)
            return entry;
        if (entry->serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void timing_set(struct timing *timing, uint64_t serial, double seconds)
{
    struct entry *entry = find_entry(timing, serial);
    if (entry)
        entry->seconds = seconds;
}

double timing_find(uint64_t serial)
{
    for (struct timing *timing = LIST_FIRST(&timings); timing; timing = LIST_NEXT(timing, link)) {
        const struct entry *entry = find_entry(timing, serial);
        if (entry)
            return entry->seconds;
    }
    return -1;
}
