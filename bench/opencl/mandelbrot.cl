#include "bench/formulas.h"

kernel void run(global const float *restrict shift, global int *restrict out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[y * n + x] = escape_time(shift[0], shift[1], x, y, n);
}
