#include "bugs.h"

#include <assert.h>

SY_KERNEL void unset_variable(const int *in, int *out)
{
    /* uninit: sum is undefined here, and work-item 0 uses it at line+2 (once) */
    int sum;
    for (int i = 0; i < 4; i++)
        sum += in[i];
    *out = sum;
}

struct span {
    int first, count;
};

SY_KERNEL void set_on_one_path(const int *in, int *out)
{
    size_t i = sy_global_id(0);
    /* uninit: byte 4 of pair is undefined here, and work-item 100 uses it at line+4 (28 times) */
    struct span pair;
    pair.first = 0;
    if (in[i] < 100)
        pair.count = 1;
    out[i] = in[pair.count];
}

SY_KERNEL void left_by_another_group(int *out)
{
    SY_LOCAL int flag;
    if (sy_global_id(0) == 0)
        flag = 1;
    sy_barrier();
    /* uninit: flag is undefined here, and work-item 64 uses it (64 times) */
    if (flag)
        out[sy_global_id(0)] = 1;
}

SY_KERNEL void private_array(const int *in, int *out)
{
    int counts[4];
    counts[0] = 0;
    /* uninit: counts[1] is undefined here, and work-item 1 uses it (3 times) */
    out[sy_global_id(0)] = counts[in[sy_global_id(0)]] * 2;
}

SY_KERNEL void copy(const int *in, int *out)
{
    out[sy_global_id(0)] = in[sy_global_id(0)];
}

SY_KERNEL void after_copies(const int *in, int *out)
{
    size_t i = sy_global_id(0);
    /* uninit: in[64] is undefined here, and work-item 64 uses it at line+2 (32 times) */
    int value = in[i];
    if (i % 2 == 0)
        out[i] = value + 1;
}

struct flags {
    unsigned set : 3, unset : 5;
};

SY_KERNEL void bit_field(struct flags *flags, int *out)
{
    flags->set = 1;
    out[0] = flags->set + 1;
    /* uninit: flags[0] is undefined here, and work-item 0 uses it (once) */
    out[1] = flags->unset + 1;
}

SY_KERNEL void new_shared_memory(int *bins)
{
    /* uninit: bins[0] is undefined here, and work-item 0 uses it (once) */
    sy_atomic_add(bins, 1);
}

SY_KERNEL void absent_lane(int *out)
{
    /* uninit: a shuffle from an absent lane is undefined here, and work-item 4 uses it (4 times) */
    out[sy_global_id(0)] = 1 + sy_shuffle_down((int)sy_lane_id(), 4);
}

SY_KERNEL void reads_through_write(int *out)
{
    /* uninit: out[0] is undefined here (its accessor only writes), and work-item 0 uses it (128 times) */
    out[sy_global_id(0)] += 1;
}

SY_KERNEL void leaves_some_out(int *out)
{
    if (sy_global_id(0) < 125)
        /* uninit: out[125] is never written, though sy_overwrite promises all 128 elements (3 times) */
        out[sy_global_id(0)] = 1;
}

/* What a failed launch leaves out is no further bug. */
SY_KERNEL void fails_first(int *out)
{
    assert(sy_global_id(0) != 5);
    out[sy_global_id(0)] = 1;
}

static void launch_all(void)
{
    sy_grid one = sy_range(1), all = sy_range(N);
    FAILS(unset_variable, one, zeros(4), zeros(1));
    FAILS(set_on_one_path, all, sy_read(numbers()), zeros(N));
    FAILS(left_by_another_group, GROUPS, zeros(N));
    FAILS(private_array, sy_range(4), sy_read(numbers()), zeros(N));

    sy_buffer *half_set = sy_buffer_new(int, N), *copied = numbers(), *copied_again = numbers();
    sy_fill(q, sy_write(half_set, 0, GROUP), &(int){1});
    sy_launch(q, copy, all, sy_read(half_set), sy_overwrite(copied));
    sy_copy(q, sy_overwrite(copied_again), sy_read(copied));
    FAILS(after_copies, all, sy_read(copied_again), zeros(N));

    FAILS(bit_field, one, sy_read_write(sy_buffer_new(struct flags, 1)), zeros(2));
    FAILS(new_shared_memory, one, sy_malloc_shared(q, sizeof(int)));
    FAILS(absent_lane, sy_nd_range(sy_range(8), sy_range(8)), zeros(8));
    FAILS(reads_through_write, all, sy_write(numbers()));
    FAILS(leaves_some_out, all, sy_overwrite(numbers()));
    FAILS(fails_first, all, sy_overwrite(numbers()));
}
