#include <scythe.h>
#include <stdio.h>

enum { COUNT = 1000 };

SY_KERNEL void square(const int *numbers, int *squares)
{
    size_t i = sy_global_id(0);
    squares[i] = numbers[i] * numbers[i];
}

SY_KERNEL void twice(const int *numbers, int *doubles)
{
    size_t i = sy_global_id(0);
    doubles[i] = 2 * numbers[i];
}

SY_KERNEL void add(const int *a, const int *b, int *sums)
{
    size_t i = sy_global_id(0);
    sums[i] = a[i] + b[i];
}

int main(void)
{
    static int numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i;
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *x = sy_buffer_wrap(numbers, COUNT), *sums = sy_buffer_new(int, COUNT);
    sy_buffer *squares = sy_buffer_new(int, COUNT), *doubles = sy_buffer_new(int, COUNT);

    sy_launch(q, square, sy_range(COUNT), sy_read(x), sy_overwrite(squares));
    sy_launch(q, twice, sy_range(COUNT), sy_read(x), sy_overwrite(doubles));
    sy_launch(q, add, sy_range(COUNT), sy_read(squares), sy_read(doubles), sy_overwrite(sums));

    const int *some = sy_host_acquire(sy_read(sums, 9, 2));
    if (!q || !some)
        return 1;
    printf("%d %d\n", some[0], some[1]);
    sy_host_release(some);

    sy_buffer_destroy(x);
    sy_buffer_destroy(squares);
    sy_buffer_destroy(doubles);
    sy_buffer_destroy(sums);
    return sy_queue_destroy(q) != SY_OK;
}
