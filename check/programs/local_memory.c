/* Local memory, declared and sized at launch: the two never overlap, keep their alignment, fill the device's limit, and
   are seen across a barrier even through restrict pointers. Names that mean something in OpenCL C or PTX are harmless.
 */
#include "check/programs/expect.h"

enum { WIDTH = 6, HEIGHT = 5, DEPTH = 2, GROUP = WIDTH * HEIGHT * DEPTH, GROUPS = 4, ITEMS = GROUP * GROUPS };

static size_t linear_id(void)
{
    return (sy_local_id(2) * sy_group_size(1) + sy_local_id(1)) * sy_group_size(0) + sy_local_id(0);
}

/* Both calls use the one array. */
static int from_next(int value)
{
    SY_LOCAL int shared[GROUP];
    shared[linear_id()] = value;
    sy_barrier();
    value = shared[(linear_id() + 1) % GROUP];
    sy_barrier();
    return value;
}

static int change_after(int *restrict cells, size_t own, size_t other)
{
    int before = cells[other];
    sy_barrier();
    cells[own] += 1000;
    sy_barrier();
    return cells[other] - before;
}

typedef struct {
    int passed, changes, misalignment;
    double sum;
} result;

SY_KERNEL void kernel(int *restrict global, result *private)
{
    SY_LOCAL char local[DEPTH][HEIGHT][WIDTH + 1], half;
    SY_LOCAL _Alignas(64) struct {
        double number;
        int count;
    } constant[GROUP];
    size_t own = linear_id(), other = GROUP - 1 - own, first = (sy_group_id(2) * 2 + sy_group_id(0)) * GROUP;
    sy_float4 *float4 = sy_local_memory();
    int *counts = (int *)(float4 + GROUP);

    local[sy_local_id(2)][sy_local_id(1)][sy_local_id(0)] = (char)own;
    constant[own].number = (double)own / 2;
    float4[own] = (sy_float4){.w = (float)(first + own)};
    memset(&counts[own], 0, sizeof *counts);
    if (own == 7)
        half = 3;
    sy_barrier();

    result *r = &private[first + own];
    r->changes = change_after(counts, own, other) + change_after(global + first, own, other);
    r->passed = from_next(from_next((int)own));
    size_t layer = other / (WIDTH * HEIGHT), row = other / WIDTH % HEIGHT;
    r->sum = local[layer][row][other % WIDTH] + constant[other].number + float4[other].w + half;
    r->misalignment = (int)((uintptr_t)&constant[own % 2 * 4] % 64 + (uintptr_t)float4 % 16);
}

static void test_both_kinds(sy_queue *q)
{
    int counts[ITEMS] = {0};
    result results[ITEMS] = {0};
    sy_buffer *in = sy_buffer_wrap(counts, ITEMS), *out = sy_buffer_wrap(results, ITEMS);
    sy_grid grid = sy_nd_range(sy_range(2 * WIDTH, HEIGHT, 2 * DEPTH), sy_range(WIDTH, HEIGHT, DEPTH),
                               GROUP * (sizeof(sy_float4) + sizeof(int)));
    sy_launch(q, kernel, grid, sy_read_write(in), sy_overwrite(out));
    EXPECT_OK(sy_buffer_destroy(in));
    EXPECT_OK(sy_buffer_destroy(out));
    for (int i = 0; i < ITEMS; i++) {
        result r = results[i];
        int own = i % GROUP, other = GROUP - 1 - own;
        EXPECT(r.changes == 2000, "work-item %d saw changes of %d", i, r.changes);
        EXPECT(r.passed == (own + 2) % GROUP, "work-item %d was passed %d", i, r.passed);
        EXPECT(r.sum == 2.5 * other + (i - own) + 3, "work-item %d has a sum of %g", i, r.sum);
        EXPECT(r.misalignment == 0, "work-item %d found misaligned memory", i);
    }
}

/* The collective needs scratch of its own, which the limit must leave room for. */
SY_KERNEL void fill_up(size_t count, uint64_t *sums)
{
    uint32_t *words = sy_local_memory();
    for (size_t i = sy_local_id(0); i < count; i += sy_group_size(0))
        words[i] = i + sy_group_id(0);
    sy_barrier();
    uint64_t sum = 0;
    for (size_t i = sy_local_id(0); i < count; i += sy_group_size(0))
        sum += words[count - 1 - i];
    sum = sy_group_reduce_add(sum);
    if (sy_local_id(0) == 0)
        sums[sy_group_id(0)] = sum;
}

static void test_the_limit(sy_queue *q)
{
    size_t bytes = sy_queue_device(q)->local_bytes, count = bytes / sizeof(uint32_t);
    uint64_t sums[GROUPS] = {0};
    sy_buffer *out = sy_buffer_wrap(sums, GROUPS);
    sy_launch(q, fill_up, sy_nd_range(sy_range(GROUPS * 64), sy_range(64), bytes), count, sy_overwrite(out));
    EXPECT_OK(sy_buffer_destroy(out));
    for (size_t group = 0; group < GROUPS; group++)
        EXPECT(sums[group] == count * (count - 1) / 2 + count * group, "group %zu has a sum of %lu", group,
               sums[group]);
}

int main(void)
{
    sy_queue *q = need(sy_queue_create(NULL));
    test_both_kinds(q);
    test_the_limit(q);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
