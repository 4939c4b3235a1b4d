#include "bench/fields.h"

kernel void run(global const unsigned char *image, global const int *weights, global unsigned char *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < n && y < n)
        out[y * n + x] = convolve_at(image, weights, x, y, n);
}
