#include "../course.h"

enum { GROUP = 64, RADIUS = 4 };

static int element(const int *in, int n, int i)
{
    return i >= 0 && i < n ? in[i] : 0;
}

SY_KERNEL void window(const int *in, int *out, int n)
{
    SY_LOCAL int tile[RADIUS + GROUP + RADIUS];
    int i = sy_global_id(0), me = sy_local_id(0);
    tile[RADIUS + me] = element(in, n, i);
    /* Fill both ends of the tile too. */
    sy_barrier();

    int sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum += tile[me + k];
    if (i < n)
        out[i] = sum;
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_launch(q, window, sy_nd_range(sy_range(sy_round_up(n, GROUP)), sy_range(GROUP)), sy_read(in), sy_overwrite(out),
              n);
}
