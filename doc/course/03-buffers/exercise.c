#include "../course.h"

SY_KERNEL void scale(const int *in, int *out, int first, int factor)
{
    size_t i = first + sy_global_id(0);
    out[i] = factor * in[i];
}

/* The result is right, but the second launch waits for the first. */
void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    int half = n / 2;
    sy_launch(q, scale, sy_range(half), sy_read(in), sy_write(out), 0, 2);
    sy_launch(q, scale, sy_range(n - half), sy_read(in), sy_write(out), half, -1);
}
