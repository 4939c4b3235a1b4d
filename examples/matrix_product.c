/* matrix_product [SIDE]: C = A B for square matrices of any side, plainly and then through tiles in local memory. */
#include "example.h"

enum { TILE = 16 };

SY_KERNEL void plain(const float *a, const float *b, float *c, size_t n)
{
    size_t column = sy_global_id(0), row = sy_global_id(1);
    if (row < n && column < n) {
        float sum = 0;
        for (size_t k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
    }
}

/* Each element that a group fetches serves TILE of its work-items. */
SY_KERNEL void tiled(const float *a, const float *b, float *c, size_t n)
{
    SY_LOCAL float a_tile[TILE][TILE], b_tile[TILE][TILE];
    size_t column = sy_global_id(0), row = sy_global_id(1), x = sy_local_id(0), y = sy_local_id(1);
    float sum = 0;
    for (size_t start = 0; start < n; start += TILE) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        sy_barrier();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        sy_barrier();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

/* Small whole numbers, whose products add up exactly in any order. */
static sy_buffer *random_matrix(size_t n, uint64_t seed)
{
    sy_buffer *matrix = sy_buffer_new(float, n *n);
    float *elements = sy_host_acquire(sy_overwrite(matrix));
    for (size_t i = 0; i < n * n; i++)
        elements[i] = (int)(next_random(&seed) * 17) - 8;
    sy_host_release(elements);
    return matrix;
}

static void apply(sy_buffer *matrix, size_t n, const double *vector, double *image)
{
    const float *elements = sy_host_acquire(sy_read(matrix));
    for (size_t row = 0; row < n; row++)
        for (size_t k = 0; k < n; k++)
            image[row] += elements[row * n + k] * vector[k];
    sy_host_release(elements);
}

/* Freivalds' test, which is far cheaper than multiplying again: C v must be A (B v). */
static bool is_product(sy_buffer *a, sy_buffer *b, sy_buffer *c, size_t n)
{
    double *v = allocate(4 * n, sizeof *v), *bv = v + n, *abv = bv + n, *cv = abv + n;
    for (size_t i = 0; i < n; i++)
        v[i] = i + 1;
    apply(b, n, v, bv);
    apply(a, n, bv, abv);
    apply(c, n, v, cv);
    bool is_same = true;
    for (size_t i = 0; i < n; i++)
        is_same &= cv[i] == abv[i];
    free(v);
    return is_same;
}

int main(int argc, char **argv)
{
    size_t n = number_argument(argc, argv, 1, "side", 1000, 16384);
    sy_queue *q = open_queue(NULL);
    sy_queue_set_timing(q, true);
    sy_buffer *a = random_matrix(n, 1), *b = random_matrix(n, 2);
    sy_grid grid = sy_nd_range(sy_range(sy_round_up(n, TILE), sy_round_up(n, TILE)), sy_range(TILE, TILE));

    bool is_right = true;
    for (int has_tiles = 0; has_tiles <= 1; has_tiles++) {
        sy_buffer *c = sy_buffer_new(float, n *n);
        sy_event done = sy_launch(q, has_tiles ? tiled : plain, grid, sy_read(a), sy_read(b), sy_overwrite(c), n);
        printf("%s %9.1f GFLOP/s\n", has_tiles ? "tiled" : "plain", 2e-9 * n * n * n / sy_event_seconds(done));
        is_right &= is_product(a, b, c, n);
        sy_buffer_destroy(c);
    }
    sy_buffer_destroy(a);
    sy_buffer_destroy(b);
    sy_queue_destroy(q);
    return verdict(is_right);
}
