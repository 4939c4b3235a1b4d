/* Kernels that come close to a bug and have none, so the checker must be silent and the answers right. */
#include "check/programs/expect.h"

enum { GROUP = 96, GROUPS = 3, N = GROUP * GROUPS, SUM = N * (N - 1) / 2 };

/* The last group to take a ticket adds up, with no fence of its own, and resets the counter. */
SY_KERNEL void last_group_adds(int *scratch, int *result)
{
    SY_LOCAL bool is_last;
    scratch[1 + sy_global_id(0)] = (int)sy_global_id(0);
    sy_barrier();
    if (sy_local_id(0) == 0) {
        sy_fence();
        is_last = sy_atomic_add(scratch, 1) == GROUPS - 1;
    }
    sy_barrier();
    if (is_last && sy_local_id(0) == GROUP - 1) {
        for (int i = 0; i < N; i++)
            *result += scratch[1 + i];
        *scratch = 0;
    }
}

SY_KERNEL void under_a_lock(int *scratch, int *result)
{
    int sum = sy_sub_group_reduce_add((int)sy_global_id(0));
    SY_LOCAL int sums[GROUP / SY_SUB_GROUP_SIZE];
    sums[sy_sub_group_id()] = sum; /* all the lanes write one value */
    sy_barrier();
    if (sy_local_id(0) != 0)
        return;
    while (sy_atomic_cas(scratch, 0, 1) != 0)
        continue;
    sy_fence();
    *result += sums[0] + sums[1] + sums[2];
    sy_fence();
    sy_atomic_store(scratch, 0);
}

SY_KERNEL void volatile_flags(int *scratch, int *result)
{
    volatile int *flags = scratch + 1;
    int sum = sy_group_reduce_add((int)sy_global_id(0));
    if (sy_local_id(0) != 0)
        return;
    int turn = sy_atomic_add(scratch, 1);
    while (turn && !flags[turn - 1])
        continue;
    sy_fence();
    *result += sum;
    sy_fence();
    flags[turn] = 1;
}

SY_KERNEL void last_sub_group_adds(int *scratch, int *result)
{
    SY_LOCAL int values[GROUP], arrived;
    (void)scratch;
    if (sy_local_id(0) == 0)
        arrived = 0;
    sy_barrier();
    values[sy_local_id(0)] = (int)sy_global_id(0);
    sy_group_fence();
    if (sy_atomic_add(&arrived, 1) == GROUP - 1) {
        sy_group_fence();
        for (int i = 0; i < GROUP; i++)
            sy_reduce_add(result, values[i]);
    }
}

SY_KERNEL void swap_loop(int *scratch, int *result)
{
    (void)scratch;
    int seen = *result, guess;
    do {
        guess = seen;
        seen = sy_atomic_cas(result, guess, guess + (int)sy_global_id(0));
    } while (seen != guess);
}

SY_KERNEL void tree_in_a_sub_group(int *scratch, int *result)
{
    SY_LOCAL int values[GROUP];
    size_t id = sy_local_id(0);
    (void)scratch;
    values[id] = (int)sy_global_id(0);
    for (unsigned step = SY_SUB_GROUP_SIZE / 2; step; step /= 2) {
        sy_sub_group_barrier();
        if (sy_lane_id() < step)
            values[id] += values[id + step];
    }
    if (sy_lane_id() == 0)
        sy_atomic_add(result, values[id]);
}

/* The last lanes add rubbish from lanes that have returned, but only the first lane's sum is used. */
SY_KERNEL void tree_of_few_lanes(int *scratch, int *result)
{
    int sum = (int)sy_global_id(0);
    (void)scratch;
    if (sy_lane_id() >= 8) {
        sy_atomic_add(result, sum);
        return;
    }
    for (unsigned step = 4; step; step /= 2)
        sum += sy_shuffle_down(sum, step);
    if (sy_lane_id() == 0)
        sy_atomic_add(result, sum);
}

struct padded {
    char tag;
    int value;
    unsigned low : 4, unset : 4;
    double never_set;
};

/* Undefined values are copied, selected, shuffled and passed over, but not used. */
SY_KERNEL void undefined_in_passing(int *scratch, int *result)
{
    SY_LOCAL struct padded tile[GROUP];
    struct padded own;
    size_t id = sy_local_id(0);
    int first_only, lane_only;
    (void)scratch;
    own.tag = 1;
    own.value = (int)sy_global_id(0);
    own.low = 1;
    tile[id] = own;
    if (id == 0)
        first_only = 1;
    if (sy_lane_id() == 3)
        lane_only = 1;
    sy_barrier();
    struct padded other = tile[GROUP - 1 - id];
    int one = sy_group_broadcast(first_only, 0) * sy_shuffle(lane_only, 3);
    sy_atomic_add(result, other.value * other.tag * other.low * one);
}

struct __attribute__((packed)) tight {
    int64_t unset;
    unsigned short value : 12;
};

/* A packed member is moved a byte at a time. */
SY_KERNEL void undefined_and_packed(int *scratch, int *result)
{
    struct tight *tights = sy_local_memory(), *own = &tights[sy_local_id(0)], *other = own + GROUP;
    (void)scratch;
    own->value = sy_global_id(0);
    other->unset = own->unset;
    sy_atomic_add(result, own->value);
}

/* Neighbours write the bytes of one word, and a pointer just past its array passes through memory. */
SY_KERNEL void bytes_and_ends(int *scratch, int *result)
{
    int values[2] = {0, (int)sy_global_id(0)}, more[2] = {0};
    int *volatile ends[2] = {values + 2, more + 2};
    unsigned char *bytes = (unsigned char *)scratch;
    bytes[sy_global_id(0)] = 1;
    sy_barrier();
    int word = scratch[sy_global_id(0) / 4];
    sy_atomic_add(result, ends[0][-1] + ends[1][-1] + word - 0x01010101);
}

SY_KERNEL void overwrites_and_reads(struct padded *out, const int *restrict a, const int *restrict b)
{
    size_t i = sy_global_id(0);
    out[i].value = a[i] + b[i];
    out[i].value += 1;
}

int main(void)
{
    void (*const kernels[])(int *, int *) = {
        last_group_adds,     under_a_lock,      volatile_flags,       last_sub_group_adds,  swap_loop,
        tree_in_a_sub_group, tree_of_few_lanes, undefined_in_passing, undefined_and_packed, bytes_and_ends};
    sy_queue *q = need(sy_queue_create("check"));
    sy_grid grid = sy_nd_range(sy_range(N), sy_range(GROUP), 2 * GROUP * sizeof(struct tight));
    int *scratch = need(sy_malloc_device(q, (N + 1) * sizeof *scratch));
    int *result = need(sy_malloc_shared(q, sizeof *result));
    for (size_t i = 0; i < COUNT(kernels); i++) {
        *result = 0;
        sy_memset(q, scratch, 0, (N + 1) * sizeof *scratch);
        EXPECT_OK(sy_wait(sy_launch(q, kernels[i], grid, scratch, result)));
        EXPECT(*result == SUM, "kernel %zu gave %d", i, *result);
    }

    static struct padded out[N];
    sy_buffer *buffer = sy_buffer_wrap(out, N);
    sy_memset(q, scratch, 0, N * sizeof *scratch);
    sy_launch(q, overwrites_and_reads, grid, sy_overwrite(buffer), scratch, scratch);
    EXPECT_OK(sy_buffer_destroy(buffer));
    EXPECT(out[N - 1].value == 1, "the last value is %d", out[N - 1].value);
    sy_free(q, scratch);
    sy_free(q, result);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
