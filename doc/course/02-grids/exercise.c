#include "../course.h"

/* This has two bugs. */
SY_KERNEL void mirror(const int *in, int *out, int n)
{
    int x = sy_global_id(0), y = sy_global_id(1);
    if (x < n)
        out[y * n + x] = in[y * n + n - x];
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    size_t side = sy_round_up(n, 16);
    sy_launch(q, mirror, sy_nd_range(sy_range(side, side), sy_range(16, 16)), sy_read(in), sy_overwrite(out), n);
}
