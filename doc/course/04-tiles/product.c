#include <scythe.h>
#include <stdio.h>

enum { N = 64, TILE = 16 };

SY_KERNEL void plain(const float *a, const float *b, float *c)
{
    int column = sy_global_id(0), row = sy_global_id(1);
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += a[row * N + k] * b[k * N + column];
    c[row * N + column] = sum;
}

SY_KERNEL void tiled(const float *a, const float *b, float *c)
{
    SY_LOCAL float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int column = sy_global_id(0), row = sy_global_id(1), x = sy_local_id(0), y = sy_local_id(1);
    float sum = 0;
    for (int start = 0; start < N; start += TILE) {
        a_tile[y][x] = a[row * N + start + x];
        b_tile[y][x] = b[(start + y) * N + column];
        sy_barrier(); /* the tiles are full */
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        sy_barrier(); /* everyone has finished with them */
    }
    c[row * N + column] = sum;
}

int main(void)
{
    static float matrix[N * N], squares[2][N * N];
    for (int i = 0; i < N * N; i++)
        matrix[i] = i % 7;
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *a = sy_buffer_wrap(matrix, N * N), *c = sy_buffer_wrap(&squares[0][0], 2 * N * N);

    sy_grid grid = sy_nd_range(sy_range(N, N), sy_range(TILE, TILE));
    sy_launch(q, plain, grid, sy_read(a), sy_read(a), sy_overwrite(c, 0, N * N));
    sy_launch(q, tiled, grid, sy_read(a), sy_read(a), sy_overwrite(c, N * N, N * N));

    sy_buffer_destroy(a);
    sy_buffer_destroy(c);
    int same = 0;
    for (int i = 0; i < N * N; i++)
        same += squares[0][i] == squares[1][i] && squares[0][i] > 0;
    printf("%d of %d elements agree\n", same, N * N);
    return sy_queue_destroy(q) != SY_OK || same != N * N;
}
