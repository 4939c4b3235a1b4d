#include "bench/shapes.h"

kernel void run(global const unsigned char *restrict data, global unsigned *restrict out, int n)
{
    local unsigned bins[BINS];
    int lane = get_local_id(0);
    bins[lane] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&bins[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[lane], bins[lane]);
}
