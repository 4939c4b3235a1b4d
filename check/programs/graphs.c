/* A graph with every kind of command is replayed between other commands, on two queues and inside another graph.
   The steps do not commute, so any reordering or omission shows. */
#include "check/programs/expect.h"
#include <assert.h>

enum { N = 1000, HALF = N / 2, PATTERN_WORDS = 5 };

typedef struct {
    uint32_t words[PATTERN_WORDS];
} pattern;

static const pattern stripes = {{1, 2, 3, 4, 5}};
static uint32_t data[N], want[N], seen[N], task_sum, want_task_sum;

SY_KERNEL void stir(uint32_t salt, const uint32_t *from, uint32_t *to)
{
    size_t i = sy_global_id(0);
    to[i] = from[i] * 31 + salt;
}

SY_KERNEL void add_checked(const void *amounts, uint32_t *to)
{
    size_t i = sy_global_id(0);
    uint32_t amount = ((const uint32_t *)amounts)[i];
    assert(amount == i % PATTERN_WORDS + 1);
    to[i] += amount;
}

static void add_up(void *user, void *const parts[])
{
    *(uint32_t *)user += *(const uint32_t *)parts[0];
}

static sy_graph *record(sy_queue *q, sy_buffer *b, uint32_t *pinned)
{
    EXPECT_OK(sy_graph_begin(q));
    sy_buffer *scratch = sy_buffer_new(uint32_t, HALF), *amounts = sy_buffer_new(pattern, N / PATTERN_WORDS);
    uint32_t *there = need(sy_malloc_device(q, sizeof data));

    sy_launch(q, stir, sy_range(HALF), 1, sy_read(b, 0, HALF), sy_overwrite(scratch));
    sy_launch(q, stir, sy_range(HALF), 2, sy_read(b, HALF, HALF), sy_overwrite(b, 0, HALF));
    sy_copy(q, sy_overwrite(b, HALF, HALF), sy_read(scratch));
    sy_host_task(q, add_up, &task_sum, sy_read(b, 7, 1));
    sy_fill(q, sy_overwrite(amounts), &stripes);
    sy_launch(q, stir, sy_range(N), 3, sy_read(b), sy_write(b));
    sy_launch(q, add_checked, sy_range(N), sy_read(amounts), sy_read_write(b));
    sy_memset(q, there, 0, sizeof data);
    sy_launch(q, stir, sy_range(N - 1), 4, sy_read(b), there);
    sy_memcpy(q, pinned, there, sizeof data);
    sy_memcpy(q, seen, there, sizeof data);

    sy_buffer_release(scratch);
    sy_buffer_release(amounts);
    sy_free(q, there);
    return need(sy_graph_end(q));
}

static void replay_on_host(void)
{
    for (int i = 0; i < HALF; i++) {
        uint32_t low = want[i] * 31 + 1;
        want[i] = want[HALF + i] * 31 + 2;
        want[HALF + i] = low;
    }
    want_task_sum += want[7];
    for (int i = 0; i < N; i++)
        want[i] = want[i] * 31 + 3 + i % PATTERN_WORDS + 1;
}

static void expect_copies(const uint32_t *pinned)
{
    for (int i = 0; i < N; i++) {
        uint32_t copied = i < N - 1 ? want[i] * 31 + 4 : 0;
        EXPECT(seen[i] == copied && pinned[i] == copied, "the copies of element %d are %u and %u, not %u", i, seen[i],
               pinned[i], copied);
    }
    EXPECT(task_sum == want_task_sum, "the host task's sum is %u, not %u", task_sum, want_task_sum);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        data[i] = want[i] = random_u32();
    sy_queue *queues[] = {need(sy_queue_create(NULL)), need(sy_queue_create(NULL))}, *q = queues[0];
    sy_buffer *b = sy_buffer_wrap(data, N);
    uint32_t *pinned = need(sy_malloc_host(q, sizeof data));
    sy_graph *graph = record(q, b, pinned);

    for (int round = 0; round < 4; round++) {
        uint32_t *element = need(sy_host_acquire(sy_read_write(b, round, 1)));
        EXPECT(*element == want[round], "round %d starts from %u, not %u", round, *element, want[round]);
        *element = want[round] = round;
        sy_host_release(element);
        EXPECT_OK(sy_wait(sy_graph_launch(queues[round % 2], graph)));
        replay_on_host();
        expect_copies(pinned);
    }

    EXPECT_OK(sy_graph_begin(q));
    sy_graph_launch(q, graph);
    sy_graph_launch(q, graph);
    sy_graph *twice = need(sy_graph_end(q));
    sy_graph_destroy(graph);
    for (int round = 0; round < 10; round++) {
        sy_graph_launch(q, twice);
        replay_on_host();
        replay_on_host();
    }
    sy_graph_destroy(twice);
    EXPECT_OK(sy_queue_wait(q));
    expect_copies(pinned);

    EXPECT_OK(sy_buffer_destroy(b));
    for (int i = 0; i < N; i++)
        EXPECT(data[i] == want[i], "data[%d] is %u, not %u", i, data[i], want[i]);
    sy_free(q, pinned);
    EXPECT_OK(sy_queue_destroy(queues[0]));
    EXPECT_OK(sy_queue_destroy(queues[1]));
    return verdict();
}
