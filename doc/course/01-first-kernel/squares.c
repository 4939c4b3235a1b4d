#include <scythe.h>
#include <stdio.h>

SY_KERNEL void square(const int *numbers, int *squares)
{
    size_t i = sy_global_id(0);
    squares[i] = numbers[i] * numbers[i];
}

int main(void)
{
    int numbers[8] = {1, 2, 3, 4, 5, 6, 7, 8}, squares[8] = {0};
    sy_queue *q = sy_queue_create(NULL);
    if (!q)
        return 1;
    sy_buffer *in = sy_buffer_wrap(numbers, 8), *out = sy_buffer_wrap(squares, 8);

    sy_launch(q, square, sy_range(8), sy_read(in), sy_overwrite(out));

    sy_buffer_destroy(in);
    sy_buffer_destroy(out);
    if (sy_queue_destroy(q) != SY_OK)
        return 1;
    for (int i = 0; i < 8; i++)
        printf("%d%c", squares[i], i < 7 ? ' ' : '\n');
    return 0;
}
