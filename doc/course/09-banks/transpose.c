#include <scythe.h>
#include <stdio.h>

enum { N = 64, TILE = 32 };

SY_KERNEL void naive(const int *in, int *out)
{
    int x = sy_global_id(0), y = sy_global_id(1);
    out[x * N + y] = in[y * N + x];
}

SY_KERNEL void tiled(const int *in, int *out)
{
    SY_LOCAL int tile[TILE][TILE];
    int x = sy_local_id(0), y = sy_local_id(1), left = sy_group_id(0) * TILE, top = sy_group_id(1) * TILE;
    tile[y][x] = in[(top + y) * N + left + x];
    sy_barrier();
    out[(left + y) * N + top + x] = tile[x][y];
}

SY_KERNEL void padded(const int *in, int *out)
{
    SY_LOCAL int tile[TILE][TILE + 1];
    int x = sy_local_id(0), y = sy_local_id(1), left = sy_group_id(0) * TILE, top = sy_group_id(1) * TILE;
    tile[y][x] = in[(top + y) * N + left + x];
    sy_barrier();
    out[(left + y) * N + top + x] = tile[x][y];
}

int main(void)
{
    static int before[N * N], after[N * N];
    for (int i = 0; i < N * N; i++)
        before[i] = i;
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *a = sy_buffer_wrap(before, N * N), *b = sy_buffer_wrap(after, N * N);

    sy_grid grid = sy_nd_range(sy_range(N, N), sy_range(TILE, TILE));
    sy_launch(q, naive, grid, sy_read(a), sy_overwrite(b));
    sy_launch(q, tiled, grid, sy_read(b), sy_overwrite(a));
    sy_launch(q, padded, grid, sy_read(a), sy_overwrite(b));

    sy_buffer_destroy(a);
    sy_buffer_destroy(b);
    printf("%d %d %d ... %d\n", after[0], after[1], after[2], after[N - 1]);
    return sy_queue_destroy(q) != SY_OK;
}
