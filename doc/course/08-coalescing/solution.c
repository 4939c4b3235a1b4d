#include "../course.h"

enum { GROUP = 32 };

SY_KERNEL void sum_rows(const int *in, int *out, int n)
{
    int row = sy_group_id(0), me = sy_local_id(0), sum = 0;
    for (int column = me; column < n; column += GROUP)
        sum += in[row * n + column];
    sum = sy_group_reduce_add(sum);
    if (me == 0)
        out[row] = sum;
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_launch(q, sum_rows, sy_nd_range(sy_range(n * GROUP), sy_range(GROUP)), sy_read(in), sy_overwrite(out), n);
}
