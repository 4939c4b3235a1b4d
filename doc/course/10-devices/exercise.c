#include "../course.h"

SY_KERNEL void differences(const int *in, int *out)
{
    size_t i = sy_global_id(0);
    out[i] = in[i + 1] - in[i];
}

/* The result is right, but one device does all the work. */
void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_launch(q, differences, sy_range(n - 1), sy_read(in), sy_overwrite(out));
}
