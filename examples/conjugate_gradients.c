/* conjugate_gradients [SIDE]: solves A x = b, where A is Poisson's equation on a square. Written with pointers, as
   in CUDA, instead of buffers. */
#include "example.h"

#include <math.h>

#define TOLERANCE 1e-9

/* Compressed sparse rows: row i has the entries from starts[i] up to starts[i + 1]. */
typedef struct matrix {
    int rows;
    int *starts, *columns;
    double *values;
} matrix;

static double row_times(matrix a, int row, const double *x)
{
    double sum = 0;
    for (int i = a.starts[row]; i < a.starts[row + 1]; i++)
        sum += a.values[i] * x[a.columns[i]];
    return sum;
}

/* Also adds p . A p to *curvature. */
SY_KERNEL void multiply(matrix a, const double *p, double *ap, double *curvature)
{
    int i = sy_global_id(0);
    ap[i] = row_times(a, i, p);
    sy_reduce_add(curvature, p[i] * ap[i]);
}

/* Also adds r . r to *square. */
SY_KERNEL void descend(double length, const double *p, const double *ap, double *x, double *r, double *square)
{
    int i = sy_global_id(0);
    x[i] += length * p[i];
    r[i] -= length * ap[i];
    sy_reduce_add(square, r[i] * r[i]);
}

SY_KERNEL void turn(double kept, const double *r, double *p)
{
    int i = sy_global_id(0);
    p[i] = r[i] + kept * p[i];
}

/* Fetches a sum from the device, and clears it for the next. */
static double take(sy_queue *q, double *sum)
{
    double value;
    sy_wait(sy_memcpy(q, &value, sum, sizeof value));
    sy_memset(q, sum, 0, sizeof *sum);
    return value;
}

/* Returns the number of steps. b has length 1. */
static int solve(sy_queue *q, matrix a, const double *b, double *x)
{
    size_t bytes = a.rows * sizeof *x;
    double *r = sy_malloc_device(q, bytes), *p = sy_malloc_device(q, bytes), *ap = sy_malloc_device(q, bytes);
    double *sum = sy_malloc_device(q, sizeof *sum), square = 1;
    sy_memset(q, x, 0, bytes);
    sy_memset(q, sum, 0, sizeof *sum);
    sy_memcpy(q, r, b, bytes);
    sy_memcpy(q, p, b, bytes);

    int steps = 0;
    for (; steps < a.rows && sqrt(square) > TOLERANCE; steps++) {
        sy_launch(q, multiply, sy_range(a.rows), a, p, ap, sum);
        double length = square / take(q, sum), last_square = square;
        sy_launch(q, descend, sy_range(a.rows), length, p, ap, x, r, sum);
        square = take(q, sum);
        sy_launch(q, turn, sy_range(a.rows), square / last_square, r, p);
    }
    sy_free(q, r);
    sy_free(q, p);
    sy_free(q, ap);
    sy_free(q, sum);
    sy_queue_wait(q);
    return steps;
}

static matrix poisson(sy_queue *q, int side)
{
    static const int stencil[5][3] = {{0, -1, -1}, {-1, 0, -1}, {0, 0, 4}, {1, 0, -1}, {0, 1, -1}};
    int rows = side * side, entries = 5 * rows - 4 * side, used = 0;
    matrix a = {rows, sy_malloc_shared(q, (rows + 1) * sizeof(int)), sy_malloc_shared(q, entries * sizeof(int)),
                sy_malloc_shared(q, entries * sizeof(double))};
    for (int row = 0; row < rows; row++) {
        a.starts[row] = used;
        for (int i = 0; i < 5; i++) {
            int x = row % side + stencil[i][0], y = row / side + stencil[i][1];
            if (x >= 0 && x < side && y >= 0 && y < side) {
                a.columns[used] = y * side + x;
                a.values[used++] = stencil[i][2];
            }
        }
    }
    a.starts[rows] = used;
    return a;
}

int main(int argc, char **argv)
{
    int side = number_argument(argc, argv, 1, "side", 400, 8192);
    sy_queue *q = open_queue(NULL);
    matrix a = poisson(q, side);
    double *b = allocate(a.rows, sizeof *b), *x = sy_malloc_shared(q, a.rows * sizeof *x);
    for (int i = 0; i < a.rows; i++)
        b[i] = 1.0 / side;

    double start = seconds_now();
    int steps = solve(q, a, b, x);
    double seconds = seconds_now() - start, square = 0;

    for (int i = 0; i < a.rows; i++)
        square += pow(b[i] - row_times(a, i, x), 2);
    printf("%d unknowns in %d steps and %.2f s; |b - A x| is %.1e\n", a.rows, steps, seconds, sqrt(square));
    sy_free(q, a.starts);
    sy_free(q, a.columns);
    sy_free(q, a.values);
    sy_free(q, x);
    sy_queue_destroy(q);
    free(b);
    return verdict(sqrt(square) < 100 * TOLERANCE);
}
