/* Runs a launch on one host thread, a work-item at a time, with nothing of Scythe's runtime. */
#ifndef RANDOM_SIMULATOR_H
#define RANDOM_SIMULATOR_H

#include "check/random/cases.h"

/* The running work-item. Under a plain range each is a group of its own. */
extern struct position {
    size_t local_id[3], group_size[3], group_id[3], group_count[3];
    unsigned linear_id;
    _Alignas(64) char local_memory[48 << 10];
} here;

typedef enum { MEET_SUM, MEET_INCLUSIVE_SUM, MEET_EXCLUSIVE_SUM, MEET_MINIMUM, MEET_MAXIMUM, MEET_FETCH } meeting_kind;

/* Holds any integer, and the floats that generated kernels share, which are whole numbers. */
typedef __int128 meeting_value;

/* Waits for the others among `width` consecutive work-items, which must come to the same `site` or return.
   MEET_FETCH gives the value of the one at `source` among them, or the caller's own if that is past the width. */
meeting_value meet(unsigned width, meeting_kind kind, meeting_value value, unsigned source, int site);

/* Runs the current round. A kernel without races gives the same result backwards. */
void simulate(const test_run *run, bool backwards);

#endif
