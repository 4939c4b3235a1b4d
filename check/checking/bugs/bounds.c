#include "bugs.h"

SY_KERNEL void past_a_part(const int *in, int *out)
{
    size_t i = sy_global_id(0);
    /* bounds: work-item 9 reads in[10], but in has 10 elements (once) */
    out[i] = in[i + 1];
}

SY_KERNEL void before_a_pointer(int *middle)
{
    /* bounds: work-item (0, 1) writes middle[-3], but its allocation runs from middle[-2] to middle[5] (2 times) */
    middle[(long)sy_global_id(0) - 3 * (long)sy_global_id(1)] = 1;
}

SY_KERNEL void into_a_neighbour(int *a, int *b)
{
    /* bounds: work-item 0 writes a[64], but a has 64 elements (once) */
    a[GROUP] = b[1];
}

static const int primes[] = {2, 3, 5, 7};

SY_KERNEL void past_variables(int *out)
{
    SY_LOCAL int tile[GROUP], other[GROUP];
    int own[4] = {0}, *launch_memory = sy_local_memory();
    size_t id = sy_local_id(0);
    /* bounds: work-item 63 writes tile[64], but tile has 64 elements (2 times) */
    tile[id + 1] = other[id] = 1;
    /* bounds: work-item 62 writes byte 248 of the launch's local memory, which has 248 bytes (4 times) */
    launch_memory[id] = 1;
    /* bounds: work-item 0 writes own[4], but own has 4 elements (128 times) */
    own[4] = 1;
    /* bounds: work-item 4 reads primes[4], but primes has 4 elements (24 times) */
    out[sy_global_id(0)] = primes[id % 5];
}

SY_KERNEL void past_rows(void)
{
    SY_LOCAL sy_int2 tile[7][9];
    /* bounds: work-item 63 writes tile[7][0], but tile has 7 by 9 elements (2 times) */
    tile[sy_local_id(0) / 9][sy_local_id(0) % 9].y = 1;
}

SY_KERNEL void chosen_pointer(int *small, int *large)
{
    size_t i = sy_global_id(0);
    /* bounds: work-item 5 writes small[5], but small has 4 elements (2 times) */
    (i % 2 ? small : large)[i] = 1;
}

struct span {
    int *data;
    long index;
};

SY_KERNEL void stored_pointer(struct span span)
{
    /* bounds: work-item 0 writes byte 40000 of an allocation, which has 16 bytes (once) */
    span.data[span.index] = 1;
}

SY_KERNEL void freed(struct span span)
{
    /* bounds: work-item 0 writes byte 4 of an allocation that has been freed: a use after free (once) */
    span.data[span.index] = 1;
}

SY_KERNEL void host_and_null(struct span host, struct span null, int *none)
{
    /* bounds: work-item 0 writes address ADDRESS, which is in no memory that it may reach (once) */
    *host.data = 1;
    /* bounds: work-item 0 atomically updates address 0x8, through a NULL pointer (once) */
    sy_atomic_add(&null.data[2], 1);
    /* bounds: work-item 0 writes none[1], but none is NULL (once) */
    none[1] = 1;
}

SY_KERNEL void misaligned(int *data, int *out)
{
    /* bounds: work-item 0 reads data[1] at a misaligned address, 4 past a multiple of 16 (once) */
    sy_int4 quad = *(sy_int4 *)(data + 1);
    *out = quad.x + quad.w;
}

SY_KERNEL void cast_away(const int *in)
{
    /* bounds: work-item 0 writes in[0], but in is read-only, from sy_read (128 times) */
    ((int *)in)[sy_global_id(0)] = 1;
}

SY_KERNEL void endless_search(const int *in, int *out)
{
    size_t i = 0;
    /* bounds: work-item 0 reads in[128], but in has 128 elements (4194305 times) */
    while (in[i] != -1)
        i++;
    *out = (int)i;
}

static void launch_all(void)
{
    int on_host;
    sy_grid one = sy_range(1);
    for (int again = 0; again < 3; again++) /* but it is told once */
        FAILS(past_a_part, sy_range(10), sy_read(numbers(), 3, 10), sy_write(numbers()));
    FAILS(before_a_pointer, sy_range(1, 3), zeros(8) + 2);
    sy_buffer *halves = numbers();
    FAILS(into_a_neighbour, one, sy_write(halves, 0, GROUP), sy_read_write(halves, GROUP, GROUP));
    FAILS(past_variables, sy_nd_range(sy_range(N), sy_range(GROUP), 62 * sizeof(int)), zeros(N));
    FAILS(past_rows, GROUPS);
    FAILS(chosen_pointer, sy_range(8), zeros(4), zeros(8));
    FAILS(stored_pointer, one, ((struct span){zeros(4), 10000}));
    struct span stale = {zeros(4), 1};
    sy_free(q, stale.data);
    zeros(4);
    FAILS(freed, one, stale);
    FAILS(host_and_null, one, (struct span){&on_host}, (struct span){NULL}, NULL);
    FAILS(misaligned, one, zeros(8), zeros(1));
    FAILS(cast_away, sy_range(N), sy_read(numbers()));
    FAILS(endless_search, one, sy_read(numbers()), zeros(1));
}
