#include "bench/shapes.h"

kernel void run(global const float *restrict a, global const float *restrict b, global float *restrict partial, int n)
{
    local float sums[GROUP];
    int lane = get_local_id(0);
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sum += a[i] * b[i];
    sums[lane] = sum;
    for (int step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step)
            sums[lane] += sums[lane + step];
    }
    if (lane == 0)
        partial[get_group_id(0)] = sums[0];
}
