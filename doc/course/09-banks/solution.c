#include "../course.h"

enum { TILE = 32 };

SY_KERNEL void turn(const int *in, int *out, int n)
{
    SY_LOCAL int tile[TILE][TILE + 1];
    int x = sy_local_id(0), y = sy_local_id(1), left = sy_group_id(0) * TILE, top = sy_group_id(1) * TILE;
    tile[y][x] = in[(top + y) * n + left + x];
    sy_barrier();
    out[(left + y) * n + n - TILE - top + x] = tile[TILE - 1 - x][y];
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_launch(q, turn, sy_nd_range(sy_range(n, n), sy_range(TILE, TILE)), sy_read(in), sy_overwrite(out), n);
}
