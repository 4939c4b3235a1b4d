#include "../course.h"

enum { TILE = 32 };

/* The result is right, but the writes are scattered. */
SY_KERNEL void turn(const int *in, int *out, int n)
{
    int x = sy_global_id(0), y = sy_global_id(1);
    out[x * n + n - 1 - y] = in[y * n + x];
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_launch(q, turn, sy_nd_range(sy_range(n, n), sy_range(TILE, TILE)), sy_read(in), sy_overwrite(out), n);
}
