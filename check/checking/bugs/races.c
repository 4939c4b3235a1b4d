#include "bugs.h"

SY_KERNEL void within_a_sub_group(int *out)
{
    SY_LOCAL int tile[GROUP];
    size_t id = sy_local_id(0);
    tile[id] = (int)id;
    /* race: work-item 0 reads tile[1], which work-item 1 wrote at line-2, with no barrier between (128 times) */
    out[sy_global_id(0)] = tile[id ^ 1];
}

SY_KERNEL void between_sub_groups(int *out)
{
    SY_LOCAL int tile[GROUP];
    size_t id = sy_local_id(0);
    tile[id] = (int)id;
    sy_sub_group_barrier();
    /* race: work-item 0 reads tile[32], which work-item 32 wrote at line-3, with no barrier between (128 times) */
    out[sy_global_id(0)] = tile[id ^ 32];
}

SY_KERNEL void write_after_many_reads(int *out)
{
    SY_LOCAL int shared;
    size_t id = sy_local_id(0);
    shared = 1;
    sy_barrier();
    out[sy_global_id(0)] = shared;
    sy_sub_group_barrier();
    if (id == 0)
        /* race: work-item 0 writes shared, which work-item 63 read at line-4, with no barrier between (2 times) */
        shared = 2;
}

SY_KERNEL void collective_is_no_barrier(int *out)
{
    SY_LOCAL int first;
    if (sy_local_id(0) == 0)
        first = 1;
    int sum = sy_group_reduce_add(1);
    /* race: work-item 1 reads first, which work-item 0 wrote at line-3, with no barrier between (126 times) */
    out[sy_global_id(0)] = sum + first;
}

SY_KERNEL void between_groups(int *data)
{
    if (sy_local_id(0) == 0)
        /* race: work-item 64 reads data[0], which work-item 0 wrote at line+0, in another group (2 times) */
        data[0]++;
}

SY_KERNEL void atomic_beside_plain(int *count, int *out)
{
    sy_atomic_add(count, 1);
    sy_barrier();
    if (sy_global_id(0) == N - 1)
        /* race: work-item 127 reads count[0], which work-item 0 atomically updated at line-5, in another group
           (once) */
        *out = *count;
}

SY_KERNEL void ticket_without_fence(int *parts, int *ticket, int *out)
{
    if (sy_local_id(0) != 0)
        return;
    parts[sy_group_id(0)] = 1;
    if (sy_atomic_add(ticket, 1) == 1)
        /* race: work-item 64 reads parts[0], which work-item 0 wrote at line-3, in another group (once) */
        *out = parts[0];
}

SY_KERNEL void fence_too_narrow(int *parts, int *ticket, int *out)
{
    parts[sy_global_id(0)] = 1;
    if (sy_local_id(0) != 0)
        return;
    sy_fence();
    if (sy_atomic_add(ticket, 1) == 1)
        /* race: work-item 64 reads parts[63], which work-item 63 wrote at line-6, in another group (once) */
        *out = parts[0] + parts[GROUP - 1];
}

SY_KERNEL void byte_of_a_word(int *data)
{
    if (sy_global_id(0) == 0)
        data[1] = 1;
    if (sy_global_id(0) == GROUP)
        /* race: work-item 64 writes data[1], which work-item 0 wrote at line-3, in another group (once) */
        ((char *)data)[6] = 2;
}

SY_KERNEL void overlapping_parts(const int *in, int *out)
{
    size_t i = sy_global_id(0);
    /* race: work-item 0 writes out[0], which work-item 1 read at line+0, with no barrier between (7 times) */
    out[i] = in[i];
}

SY_KERNEL void touches_a_reduction(int *sum, int *out)
{
    sy_reduce_add(sum, 1);
    /* race: work-item 0 reads sum[0], which work-item 0 reduced into at line-3, but nothing else may touch a
       reduction's result (once) */
    *out = *sum;
}

SY_KERNEL void restricted(const int *restrict in, int *out)
{
    size_t i = sy_global_id(0);
    /* race: work-item 0 writes out[0], which work-item 0 read at line+0 through in: they overlap, but in is restrict
       (128 times) */
    out[i] = in[i] + 1;
}

SY_KERNEL void two_barriers(void)
{
    if (sy_local_id(0) % 2)
        sy_barrier();
    else
        /* barrier: work-item 0 waits here, but work-item 1 of its group waits at line-3 (2 times) */
        sy_barrier();
}

SY_KERNEL void barrier_and_collective(int *out)
{
    if (sy_local_id(0) < 40)
        out[sy_global_id(0)] = sy_group_reduce_add(1);
    /* barrier: work-item 40 waits here, but work-item 0 of its group waits at line-2 (once) */
    sy_barrier();
}

SY_KERNEL void two_ballots(int *out)
{
    unsigned votes = 0;
    if (sy_lane_id() < 16)
        votes = sy_ballot(1);
    /* barrier: work-item 16 waits here, but work-item 0 of its sub-group waits at line-2 (2 times) */
    out[sy_global_id(0)] = (int)(votes + sy_ballot(1));
}

SY_KERNEL void shuffle_and_barrier(int *out)
{
    if (sy_lane_id() < 16)
        /* barrier: work-item 0 waits here, but work-item 16 of its sub-group waits at line+1 (once) */
        out[sy_global_id(0)] = sy_shuffle((int)sy_lane_id(), 0);
    sy_barrier();
}

static void launch_all(void)
{
    FAILS(within_a_sub_group, GROUPS, zeros(N));
    FAILS(between_sub_groups, GROUPS, zeros(N));
    FAILS(write_after_many_reads, GROUPS, zeros(N));
    FAILS(collective_is_no_barrier, GROUPS, zeros(N));
    FAILS(between_groups, GROUPS, zeros(1));
    FAILS(atomic_beside_plain, GROUPS, zeros(1), zeros(1));
    FAILS(ticket_without_fence, GROUPS, zeros(2), zeros(1), zeros(1));
    FAILS(fence_too_narrow, GROUPS, zeros(N), zeros(1), zeros(1));
    FAILS(byte_of_a_word, GROUPS, zeros(2));
    sy_buffer *shifted = numbers(), *in_place = numbers();
    FAILS(overlapping_parts, sy_range(8), sy_read(shifted, 0, 8), sy_write(shifted, 1, 8));
    FAILS(touches_a_reduction, sy_range(1), zeros(1), zeros(1));
    FAILS(restricted, GROUPS, sy_read(in_place), sy_write(in_place));
    FAILS(two_barriers, GROUPS);
    FAILS(barrier_and_collective, GROUPS, zeros(N));
    FAILS(two_ballots, GROUPS, zeros(N));
    FAILS(shuffle_and_barrier, GROUPS, zeros(N));
}
