#include "../course.h"

#include <limits.h>

enum { GROUP = 64 };

SY_KERNEL void greatest(const int *in, int *out, int n)
{
    SY_LOCAL int best[GROUP];
    int i = sy_global_id(0), me = sy_local_id(0);
    best[me] = i < n ? in[i] : INT_MIN;

    for (int half = GROUP / 2; half > 0; half /= 2) {
        sy_barrier();
        if (me < half && best[me + half] > best[me])
            best[me] = best[me + half];
    }

    if (me == 0)
        sy_atomic_max(out, best[0]);
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_fill(q, sy_overwrite(out), &(int){INT_MIN});
    sy_grid grid = sy_nd_range(sy_range(sy_round_up(n, GROUP)), sy_range(GROUP));
    sy_launch(q, greatest, grid, sy_read(in), sy_read_write(out), n);
}
