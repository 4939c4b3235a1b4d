#include "../course.h"

SY_KERNEL void scale(const int *in, int *out, int factor)
{
    size_t i = sy_global_id(0);
    out[i] = factor * in[i];
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    int half = n / 2, rest = n - half;
    sy_launch(q, scale, sy_range(half), sy_read(in, 0, half), sy_overwrite(out, 0, half), 2);
    sy_launch(q, scale, sy_range(rest), sy_read(in, half, rest), sy_overwrite(out, half, rest), -1);
}
