#include "bench/fields.h"

kernel void run(global const float *points, global const float *centres, global int *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = nearest_centre(points, centres, i);
}
