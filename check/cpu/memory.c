/* What only the CPU devices promise: they work on wrapped data in place, and take private arrays of any size. */
#include "check/programs/expect.h"

#include <pthread.h>

enum { ITEMS = 512, GROUP = 128, SMALL_STACK = 256 << 10, LARGE_WORDS = 1 << 18 };

SY_KERNEL void tell_addresses(const int *in, int *out, uintptr_t *addresses)
{
    addresses[0] = (uintptr_t)in;
    addresses[1] = (uintptr_t)out;
}

static void check_in_place(sy_queue *q)
{
    static _Alignas(64) int in[ITEMS], out[ITEMS];
    uintptr_t seen[2] = {0};
    sy_buffer *buffers[] = {sy_buffer_wrap((const int *)in, ITEMS), sy_buffer_wrap(out, ITEMS),
                            sy_buffer_wrap(seen, 2)};
    sy_launch(q, tell_addresses, sy_range(1), sy_read(buffers[0]), sy_read_write(buffers[1], 3, 10),
              sy_overwrite(buffers[2]));
    const void *acquired = sy_host_acquire(sy_read(buffers[1]));
    sy_host_release(acquired);
    for (size_t i = 0; i < COUNT(buffers); i++)
        EXPECT_OK(sy_buffer_destroy(buffers[i]));
    EXPECT(seen[0] == (uintptr_t)in && seen[1] == (uintptr_t)&out[3] && acquired == out, "wrapped data was copied");
}

/* A few words, far apart, at places that the compiler cannot foresee. */
static void scatter(unsigned *words, unsigned stride, unsigned id)
{
    for (unsigned i = id % 7; i < LARGE_WORDS; i += stride)
        words[i] = i * id;
}

static unsigned collect(const unsigned *words, unsigned stride, unsigned id)
{
    unsigned hash = 0;
    for (unsigned i = id % 7; i < LARGE_WORDS; i += stride)
        hash = hash * 31 + words[i];
    return hash;
}

static unsigned through_large_array(unsigned stride, unsigned id)
{
    unsigned words[LARGE_WORDS];
    scatter(words, stride, id);
    return collect(words, stride, id);
}

SY_KERNEL void large(unsigned stride, unsigned *out)
{
    out[sy_global_id(0)] = through_large_array(stride, sy_global_id(0));
}

SY_KERNEL void large_across_barrier(unsigned stride, unsigned *out)
{
    unsigned words[LARGE_WORDS];
    scatter(words, stride, sy_global_id(0));
    sy_barrier();
    out[sy_global_id(0)] = collect(words, stride, sy_global_id(0));
}

/* Small arrays are interleaved between work-items, whatever the widths that they are used at. */
static unsigned through_mixed_widths(unsigned stride, unsigned id)
{
    union {
        uint64_t longs[8];
        uint16_t shorts[32];
        uint8_t bytes[64];
    } cells;
    for (unsigned i = 0; i < 8; i++)
        cells.longs[(i + stride) % 8] = (id + i) * 0x9e3779b97f4a7c15;
    for (unsigned i = 0; i < stride % 50; i++)
        cells.bytes[(id + 3 * i) % 64] += cells.shorts[i % 32] >> 3;
    return cells.longs[id % 8] % 1000003 + cells.shorts[stride % 32];
}

SY_KERNEL void mixed_widths(unsigned stride, unsigned *out)
{
    out[sy_global_id(0)] = through_mixed_widths(stride, sy_global_id(0));
}

enum { STRIDE = 30011 };

static const struct {
    const char *name;
    void (*kernel)(unsigned stride, unsigned *out);
    unsigned (*reference)(unsigned stride, unsigned id);
} cases[] = {
    {"large", large, through_large_array},
    {"large_across_barrier", large_across_barrier, through_large_array},
    {"mixed_widths", mixed_widths, through_mixed_widths},
};

static unsigned results[COUNT(cases)][ITEMS];

static void *launch_cases(void *q)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        sy_buffer *out = sy_buffer_wrap(results[i], ITEMS);
        sy_launch(q, cases[i].kernel, sy_nd_range(sy_range(ITEMS), sy_range(GROUP)), STRIDE, sy_overwrite(out));
        sy_buffer_destroy(out);
    }
    return NULL;
}

/* The thread that waits works too, and its stack is smaller than one array. */
static void check_private_arrays(sy_queue *q)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    EXPECT(pthread_create(&thread, &attributes, launch_cases, q) == 0 && pthread_join(thread, NULL) == 0, "no thread");
    for (size_t i = 0; i < COUNT(cases); i++)
        for (unsigned id = 0; id < ITEMS; id++)
            EXPECT(results[i][id] == cases[i].reference(STRIDE, id), "%s is wrong for %u", cases[i].name, id);
}

int main(void)
{
    sy_queue *q = need(sy_queue_create(NULL));
    check_in_place(q);
    check_private_arrays(q);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
