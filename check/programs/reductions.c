/* sy_reduce_* of every type: to one address and to many, in loops, after returns, beside barriers, and with surplus
   work-items. Every float sum is exact, whatever its order. */
#include "check/programs/expect.h"

enum { N = 5003, ITEMS = 1009, ROWS = 7, GROUP = 50, GROUPS = 6 };

typedef struct {
    int64_t sum;
    uint64_t most;
    double halves, least_double;
    float quarters, most_float, subnormals;
    int least;
    unsigned count;
    int runs[ROWS], scattered[ROWS];
} totals;

/* Each work-item takes every ITEMS-th value, and gives up at a multiple of 97. */
#define GATHER(add, min, max)                  \
    add(&t->scattered[item % ROWS], 1);        \
    for (int i = item; i < N; i += ITEMS) {    \
        int v = in[i];                         \
        if (v % 97 == 0)                       \
            return;                            \
        add(&t->sum, v * INT64_C(3000000019)); \
        max(&t->most, (uint64_t)v);            \
        add(&t->halves, v / 2.0);              \
        min(&t->least_double, v + 2000.5);     \
        add(&t->subnormals, 0x1p-149F);        \
        add(&t->runs[i / 2000], v);            \
        if (v > 0) {                           \
            add(&t->quarters, v / 4.0F);       \
            min(&t->least, v);                 \
            add(&t->count, 1U);                \
        } else {                               \
            max(&t->most_float, v - 1.0F);     \
        }                                      \
        if (v > 5000)                          \
            add(never, 1);                     \
    }

SY_KERNEL void gather(const int *in, totals *t, int *never)
{
    int item = sy_global_id(0);
    GATHER(sy_reduce_add, sy_reduce_min, sy_reduce_max)
}

#define ADD(p, v) (*(p) += (v))
#define MIN(p, v) (*(p) = (v) < *(p) ? (v) : *(p))
#define MAX(p, v) (*(p) = (v) > *(p) ? (v) : *(p))

static void gather_on_host(int item, const int *in, totals *t, int *never){GATHER(ADD, MIN, MAX)}

/* Those that leave early have something to add, and must not be waited for at the barrier. */
SY_KERNEL void beside_barriers(const int *in, int *group_sums)
{
    SY_LOCAL int shared[GROUP];
    size_t own = sy_local_id(0);
    sy_reduce_add(&group_sums[sy_group_id(0)], 1);
    if (own >= GROUP - 15)
        return;
    shared[own] = in[sy_global_id(0)];
    sy_barrier();
    sy_reduce_add(&group_sums[sy_group_id(0)], shared[GROUP - 16 - own]);
}

int main(void)
{
    static int in[N];
    for (int i = 0; i < N; i++)
        in[i] = random_int(-1000, 1000);
    totals got = {.sum = 5, .halves = 0.5, .least_double = INFINITY, .most_float = -1e9F, .least = INT32_MAX};
    totals want = got;
    int group_sums[GROUPS] = {0}, unused = 0;

    sy_queue *queue = need(sy_queue_create(NULL));
    sy_buffer *input = sy_buffer_wrap(in, N), *output = sy_buffer_wrap(&got, 1);
    sy_buffer *sums = sy_buffer_wrap(group_sums, GROUPS);
    sy_launch(queue, gather, sy_range(ITEMS), sy_read(input), sy_read_write(output), NULL);
    sy_launch(queue, beside_barriers, sy_nd_range(sy_range(GROUPS * GROUP), sy_range(GROUP)), sy_read(input),
              sy_read_write(sums));
    EXPECT_OK(sy_buffer_destroy(input));
    EXPECT_OK(sy_buffer_destroy(output));
    EXPECT_OK(sy_buffer_destroy(sums));
    EXPECT_OK(sy_queue_destroy(queue));

    for (int item = 0; item < ITEMS; item++)
        gather_on_host(item, in, &want, &unused);
#define SAME(field) \
    EXPECT(got.field == want.field, #field " is %.17g, not %.17g", (double)got.field, (double)want.field)
    SAME(sum);
    SAME(most);
    SAME(halves);
    SAME(least_double);
    SAME(quarters);
    SAME(most_float);
    SAME(subnormals);
    SAME(least);
    SAME(count);
    for (int row = 0; row < ROWS; row++) {
        SAME(runs[row]);
        SAME(scattered[row]);
    }
    for (int group = 0; group < GROUPS; group++) {
        int sum = GROUP;
        for (int own = 0; own < GROUP - 15; own++)
            sum += in[group * GROUP + own];
        EXPECT(group_sums[group] == sum, "group %d has %d, not %d", group, group_sums[group], sum);
    }
    return verdict();
}
