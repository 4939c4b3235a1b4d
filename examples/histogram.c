/* histogram [THROWS]: throws three dice many times and counts the sums, with atomics. */
#include "example.h"

#include <string.h>

enum { GROUP = 128, LOWEST = 3, BINS = 16 };

/* Each group counts in local memory, where atomics are cheap, and adds its counts to the whole once. */
SY_KERNEL void count_sums(const uint8_t *sums, size_t throws, uint32_t *counts)
{
    SY_LOCAL uint32_t own[BINS];
    size_t me = sy_local_id(0);
    if (me < BINS)
        own[me] = 0;
    sy_barrier();
    for (size_t i = sy_global_id(0); i < throws; i += sy_global_size(0))
        sy_atomic_add(&own[sums[i] - LOWEST], 1);
    sy_barrier();
    if (me < BINS)
        sy_atomic_add(&counts[me], own[me]);
}

int main(int argc, char **argv)
{
    size_t throws = number_argument(argc, argv, 1, "number of throws", 10000000, 1 << 30);
    uint8_t *sums = allocate(throws, 1);
    uint32_t counts[BINS] = {0}, expected[BINS] = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < throws; i++) {
        for (int die = 0; die < 3; die++)
            sums[i] += 1 + (int)(next_random(&seed) * 6);
        expected[sums[i] - LOWEST]++;
    }

    sy_queue *q = open_queue(NULL);
    sy_buffer *in = sy_buffer_wrap(sums, throws), *out = sy_buffer_wrap(counts, BINS);
    sy_grid grid = sy_nd_range(sy_range(sy_round_up(throws / 64 + 1, GROUP)), sy_range(GROUP));
    sy_launch(q, count_sums, grid, sy_read(in), throws, sy_read_write(out));
    sy_buffer_destroy(in);
    sy_buffer_destroy(out);
    sy_queue_destroy(q);
    free(sums);

    for (int bin = 0; bin < BINS; bin++) {
        printf("%2d %10u ", LOWEST + bin, counts[bin]);
        for (int length = 400.0 * counts[bin] / throws; length > 0; length--)
            putchar('#');
        putchar('\n');
    }
    return verdict(memcmp(counts, expected, sizeof counts) == 0);
}
