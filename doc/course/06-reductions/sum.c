#include <scythe.h>
#include <stdio.h>

enum { COUNT = 4096, GROUP = 128 };

SY_KERNEL void by_atomics(const int *numbers, int *total)
{
    sy_atomic_add(total, numbers[sy_global_id(0)]);
}

SY_KERNEL void by_tree(const int *numbers, int *total)
{
    SY_LOCAL int sums[GROUP];
    int me = sy_local_id(0);
    sums[me] = numbers[sy_global_id(0)];
    for (int half = GROUP / 2; half > 0; half /= 2) {
        sy_barrier();
        if (me < half)
            sums[me] += sums[me + half];
    }
    if (me == 0)
        sy_atomic_add(total, sums[0]);
}

SY_KERNEL void by_scythe(const int *numbers, int *total)
{
    sy_reduce_add(total, numbers[sy_global_id(0)]);
}

int main(void)
{
    static int numbers[COUNT], totals[3];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i + 1;
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *in = sy_buffer_wrap(numbers, COUNT), *out = sy_buffer_wrap(totals, 3);

    sy_grid grid = sy_nd_range(sy_range(COUNT), sy_range(GROUP));
    sy_launch(q, by_atomics, grid, sy_read(in), sy_read_write(out, 0, 1));
    sy_launch(q, by_tree, grid, sy_read(in), sy_read_write(out, 1, 1));
    sy_launch(q, by_scythe, grid, sy_read(in), sy_read_write(out, 2, 1));

    sy_buffer_destroy(in);
    sy_buffer_destroy(out);
    printf("%d %d %d\n", totals[0], totals[1], totals[2]);
    return sy_queue_destroy(q) != SY_OK;
}
