#include "../course.h"

enum { GROUP = 64, BINS = 16 };

/* This has three races. */
SY_KERNEL void histogram(const int *in, int *out, int n)
{
    SY_LOCAL int counts[BINS];
    int i = sy_global_id(0), me = sy_local_id(0);
    if (me < BINS)
        counts[me] = 0;
    if (i < n)
        counts[in[i] & (BINS - 1)]++;
    sy_barrier();
    if (me < BINS)
        out[me] += counts[me];
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_fill(q, sy_overwrite(out), &(int){0});
    sy_grid grid = sy_nd_range(sy_range(sy_round_up(n, GROUP)), sy_range(GROUP));
    sy_launch(q, histogram, grid, sy_read(in), sy_read_write(out), n);
}
