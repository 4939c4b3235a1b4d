#include "bench/shapes.h"

kernel void run(global const float *restrict in, global float *restrict out, int n)
{
    local float tile[TILE][TILE + 1];
    int column = get_local_id(0), row = get_local_id(1), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    tile[row][column] = in[(top + row) * n + left + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + row) * n + top + column] = tile[column][row];
}
