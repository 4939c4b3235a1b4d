/* reduction [COUNT]: one sum in four ways, from doing it all by hand to leaving it all to Scythe. */
#include "example.h"

enum { GROUP = 256, SUB_GROUPS = GROUP / SY_SUB_GROUP_SIZE };

/* There are fewer work-items than values. Each takes every so-many-th, so that neighbours read neighbours. */
static uint64_t own_share(const uint32_t *values, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = sy_global_id(0); i < count; i += sy_global_size(0))
        sum += values[i];
    return sum;
}

SY_KERNEL void by_tree(const uint32_t *values, size_t count, uint64_t *total)
{
    SY_LOCAL uint64_t sums[GROUP];
    size_t me = sy_local_id(0);
    sums[me] = own_share(values, count);
    for (size_t half = GROUP / 2; half > 0; half /= 2) {
        sy_barrier();
        if (me < half)
            sums[me] += sums[me + half];
    }
    if (me == 0)
        sy_atomic_add(total, sums[0]);
}

SY_KERNEL void by_shuffles(const uint32_t *values, size_t count, uint64_t *total)
{
    SY_LOCAL uint64_t sums[SUB_GROUPS];
    uint64_t sum = own_share(values, count);
    for (int half = SY_SUB_GROUP_SIZE / 2; half > 0; half /= 2)
        sum += sy_shuffle_xor(sum, half);
    if (sy_lane_id() == 0)
        sums[sy_sub_group_id()] = sum;
    sy_barrier();
    if (sy_local_id(0) < SUB_GROUPS)
        sy_atomic_add(total, sums[sy_local_id(0)]);
}

SY_KERNEL void by_collective(const uint32_t *values, size_t count, uint64_t *total)
{
    uint64_t sum = sy_group_reduce_add(own_share(values, count));
    if (sy_local_id(0) == 0)
        sy_atomic_add(total, sum);
}

SY_KERNEL void by_reduction(const uint32_t *values, size_t count, uint64_t *total)
{
    sy_reduce_add(total, own_share(values, count));
}

static const struct {
    const char *name;
    void (*kernel)(const uint32_t *, size_t, uint64_t *);
} ways[] = {{"a tree in local memory", by_tree},
            {"shuffles", by_shuffles},
            {"sy_group_reduce_add", by_collective},
            {"sy_reduce_add", by_reduction}};

int main(int argc, char **argv)
{
    size_t count = number_argument(argc, argv, 1, "count", 1 << 25, 1 << 30);
    uint32_t *values = allocate(count, sizeof *values);
    uint64_t expected = 0, seed = 1;
    for (size_t i = 0; i < count; i++)
        expected += values[i] = next_random(&seed) * 4e9f;

    sy_queue *q = open_queue(NULL);
    sy_queue_set_timing(q, true);
    sy_buffer *numbers = sy_buffer_wrap(values, count);
    sy_grid grid = sy_nd_range(sy_range(sy_round_up(count / 64 + 1, GROUP)), sy_range(GROUP));

    bool is_right = true;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        uint64_t total = 0;
        sy_buffer *result = sy_buffer_wrap(&total, 1);
        sy_event done = sy_launch(q, ways[i].kernel, grid, sy_read(numbers), count, sy_read_write(result));
        sy_buffer_destroy(result);
        printf("%-24s %llu  %7.1f GB/s\n", ways[i].name, (unsigned long long)total,
               1e-9 * count * sizeof *values / sy_event_seconds(done));
        is_right &= total == expected;
    }
    sy_buffer_destroy(numbers);
    sy_queue_destroy(q);
    free(values);
    return verdict(is_right);
}
