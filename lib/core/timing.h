/* The times of a queue's latest timed commands. All of this is locked. */
#ifndef CORE_TIMING_H
#define CORE_TIMING_H

#include <stdint.h>

struct timing;

/* NULL if there is no memory. */
struct timing *timing_new(void);
/* Takes NULL. */
void timing_free(struct timing *timing);

/* At submission, and so in the order of the serials. */
void timing_add(struct timing *timing, uint64_t serial);
/* Does nothing if the entry has been overwritten. */
void timing_set(struct timing *timing, uint64_t serial, double seconds);
/* Negative if no queue has it. */
double timing_find(uint64_t serial);

#endif
