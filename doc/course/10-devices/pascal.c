#include <scythe.h>
#include <stdio.h>

enum { HALF = 500, COUNT = 1 + 2 * HALF + 1, STEPS = 2 };

/* `before` starts one element earlier than `after`, and ends one later. */
SY_KERNEL void spread(const int *before, int *after)
{
    size_t i = sy_global_id(0);
    after[i] = before[i] + 2 * before[i + 1] + before[i + 2];
}

int main(int argc, char **argv)
{
    static int rows[2][COUNT];
    rows[0][HALF] = 1;
    sy_queue *queues[2] = {sy_queue_create(NULL), sy_queue_create(argc > 1 ? argv[1] : "cpu")};
    if (!queues[0] || !queues[1])
        return 1;
    sy_buffer *buffers[2] = {sy_buffer_wrap(rows[0], COUNT), sy_buffer_wrap(rows[1], COUNT)};

    for (int step = 0; step < STEPS; step++)
        for (int side = 0; side < 2; side++)
            sy_launch(queues[side], spread, sy_range(HALF), sy_read(buffers[step % 2], side * HALF, HALF + 2),
                      sy_overwrite(buffers[1 - step % 2], side * HALF + 1, HALF));

    sy_buffer_destroy(buffers[0]);
    sy_buffer_destroy(buffers[1]);
    for (int i = -STEPS; i <= STEPS; i++)
        printf("%d%c", rows[STEPS % 2][HALF + i], i < STEPS ? ' ' : '\n');
    return sy_queue_destroy(queues[0]) != SY_OK || sy_queue_destroy(queues[1]) != SY_OK;
}
