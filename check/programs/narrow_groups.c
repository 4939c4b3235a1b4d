/* Groups that are one work-item wide, with a barrier that may be skipped: PoCL alone would run a work-item too many. */
#include "check/programs/expect.h"

enum { WIDTH = 3, HEIGHT = 8, DEPTH = 2, GROUP = HEIGHT * DEPTH, ITEMS = WIDTH * GROUP };

SY_KERNEL void add_opposite(int rounds, unsigned *values)
{
    SY_LOCAL unsigned tile[GROUP];
    size_t own = sy_local_id(2) * sy_group_size(1) + sy_local_id(1);
    unsigned *value = &values[sy_global_id(0) * GROUP + own], sum = 1000;
    for (int round = 0; round < rounds; round++) {
        tile[own] = *value;
        sy_barrier();
        sum += tile[GROUP - 1 - own];
        sy_barrier();
    }
    *value += sum;
}

int main(void)
{
    unsigned values[ITEMS];
    for (unsigned i = 0; i < ITEMS; i++)
        values[i] = i;
    sy_queue *q = need(sy_queue_create(NULL));
    sy_buffer *buffer = need(sy_buffer_wrap(values, ITEMS));
    sy_grid grid = sy_nd_range(sy_range(WIDTH, HEIGHT, DEPTH), sy_range(1, HEIGHT, DEPTH));
    sy_launch(q, add_opposite, grid, 2, sy_read_write(buffer));
    sy_launch(q, add_opposite, grid, 0, sy_read_write(buffer));
    EXPECT_OK(sy_buffer_destroy(buffer));
    for (unsigned i = 0; i < ITEMS; i++)
        EXPECT(values[i] == i + 2 * (i ^ (GROUP - 1)) + 2000, "value %u is %u", i, values[i]);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
