#include "../course.h"

SY_KERNEL void convert(const int *celsius, int *fahrenheit)
{
    size_t i = sy_global_id(0);
    fahrenheit[i] = celsius[i] * 9 / 5 + 32;
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_launch(q, convert, sy_range(n), sy_read(in), sy_overwrite(out));
}
