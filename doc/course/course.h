/* What an exercise must define. */
#ifndef COURSE_H
#define COURSE_H

#include <scythe.h>

/* Both buffers hold ints. `in` has `n` of them, or where the lesson says so, a square of n by n, row after row. `out`
   starts with rubbish in it. The judge waits for the commands afterwards. */
void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n);

#endif
