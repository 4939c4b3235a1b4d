#include "bench/shapes.h"

kernel void run(global const float *restrict a, global const float *restrict b, global float *restrict c, int n)
{
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int column = get_local_id(0), row = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        tile_a[row][column] = a[y * n + t + column];
        tile_b[row][column] = b[(t + row) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += tile_a[row][k] * tile_b[k][column];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[y * n + x] = sum;
}
