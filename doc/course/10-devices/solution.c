#include "../course.h"

SY_KERNEL void differences(const int *in, int *out)
{
    size_t i = sy_global_id(0);
    out[i] = in[i + 1] - in[i];
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    int half = (n - 1) / 2, rest = n - 1 - half;
    sy_queue *helper = sy_queue_create("interp");
    sy_launch(q, differences, sy_range(half), sy_read(in, 0, half + 1), sy_overwrite(out, 0, half));
    sy_launch(helper, differences, sy_range(rest), sy_read(in, half, rest + 1), sy_overwrite(out, half, rest));
    sy_queue_destroy(helper);
}
