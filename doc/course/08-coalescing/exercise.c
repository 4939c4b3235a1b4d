#include "../course.h"

/* The result is right, but neighbouring work-items read a whole row apart. */
SY_KERNEL void sum_rows(const int *in, int *out, int n)
{
    int row = sy_global_id(0), sum = 0;
    for (int column = 0; column < n; column++)
        sum += in[row * n + column];
    out[row] = sum;
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_launch(q, sum_rows, sy_range(n), sy_read(in), sy_overwrite(out), n);
}
