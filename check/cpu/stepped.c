/* For the debugger and the report. hostcode.sh finds lines by the comments. */
#include <assert.h>
#include <scythe.h>
#include <stdio.h>

enum { ITEMS = 64 };

SY_KERNEL static void reverse(const int *numbers, int *results, int limit)
{
    SY_LOCAL int tile[ITEMS];
    int id = sy_local_id(0);
    int own = numbers[numbers[id] % ITEMS]; /* gathers */
    assert(own < limit);
    tile[id] = own;
    sy_barrier();
    int other = tile[ITEMS - 1 - id];
    if (other % 2)                  /* diverges */
        results[other % ITEMS] = 1; /* scatters */
}

/* With an argument, one work-item fails. */
int main(int argc, char **argv)
{
    (void)argv;
    int numbers[ITEMS], results[ITEMS] = {0}, wrong = 0;
    for (int i = 0; i < ITEMS; i++)
        numbers[i] = 100 * ITEMS + i;
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *in = sy_buffer_wrap(numbers, ITEMS), *out = sy_buffer_wrap(results, ITEMS);
    sy_launch(q, reverse, sy_nd_range(sy_range(ITEMS), sy_range(ITEMS)), sy_read(in), sy_read_write(out),
              101 * ITEMS - (argc > 1));
    sy_buffer_destroy(in);
    sy_buffer_destroy(out);
    for (int i = 0; i < ITEMS; i++)
        wrong += results[i] != i % 2;
    return sy_queue_destroy(q) != SY_OK || wrong;
}
