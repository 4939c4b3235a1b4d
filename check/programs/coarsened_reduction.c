/* Coarsening can leave a group with less than one sub-group, and a reduction must count only the lanes that remain. */
#include "check/programs/expect.h"

enum { GROUP = 64, ITEMS = 3 * GROUP };

SY_KERNEL void count_items(unsigned *total)
{
    sy_reduce_add(total, sy_group_size(0));
}

int main(void)
{
    setenv("SCYTHE_TUNE", "coarsen=4x1", true);
    unsigned total = 0;
    sy_queue *q = need(sy_queue_create(NULL));
    sy_buffer *buffer = need(sy_buffer_wrap(&total, 1));
    sy_launch(q, count_items, sy_nd_range(sy_range(ITEMS), sy_range(GROUP)), sy_read_write(buffer));
    EXPECT_OK(sy_buffer_destroy(buffer));
    EXPECT(total == ITEMS * GROUP, "the total is %u", total);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
