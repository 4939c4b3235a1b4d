/* Group and sub-group collectives of every type, in groups of odd shapes, with and without work-items that have
   returned. Float sums must have the bits of the one order that every device uses. */
#include "check/programs/expect.h"

enum { GROUPS = 2, MAX_ITEMS = GROUPS * 1024, ROUNDS = 2 };

typedef struct {
    float sum, inclusive, sub_sum;
    double wide_sum, broadcast;
    int64_t exclusive, sub_least;
    int least;
    unsigned most;
} results;

typedef struct {
    float real;
    int whole;
    int rounds; /* how many the work-item stays for */
} input;

static size_t local_place(void)
{
    return sy_local_id(0) + sy_group_size(0) * sy_local_id(1);
}

static size_t global_place(void)
{
    return sy_group_id(0) * sy_group_size(0) * sy_group_size(1) + local_place();
}

static void collect(input in, results *out)
{
    out->sum = sy_group_reduce_add(in.real);
    out->inclusive = sy_group_inclusive_add(in.real);
    out->sub_sum = sy_sub_group_reduce_add(in.real);
    out->wide_sum = sy_group_reduce_add(in.real / 3.0);
    out->broadcast = sy_group_broadcast(in.real / 3.0, sy_group_size(0) * sy_group_size(1) - 1);
    out->exclusive = sy_group_exclusive_add(in.whole * INT64_C(1000003));
    out->sub_least = sy_sub_group_reduce_min(in.whole * INT64_C(1000003));
    out->least = sy_group_reduce_min(in.whole);
    out->most = sy_group_reduce_max((unsigned)in.whole);
}

SY_KERNEL void everyone(const input *in, results *out)
{
    collect(in[global_place()], &out[global_place()]);
}

SY_KERNEL void dwindling(const input *in, results *out)
{
    input own = in[global_place()];
    for (int round = 0; round < own.rounds; round++)
        collect(own, &out[round * MAX_ITEMS + global_place()]);
}

/* ---- the same on the host ---- */

/* A group in one round. */
typedef struct {
    const input *items;
    int size, round;
} view;

static bool is_present(view group, int item)
{
    return item < group.size && group.items[item].rounds > group.round;
}

/* A balanced tree over `width` work-items from `first`, rounded to float or, for thirds, to double. */
static double tree_sum(view group, int first, int width, bool of_thirds)
{
    if (width == 1)
        return is_present(group, first) ? group.items[first].real / (of_thirds ? 3.0 : 1.0) : 0;
    double sum =
        tree_sum(group, first, width / 2, of_thirds) + tree_sum(group, first + width / 2, width / 2, of_thirds);
    return of_thirds ? sum : (float)sum;
}

static results expected(view group, int item)
{
    int own_first = item / SY_SUB_GROUP_SIZE * SY_SUB_GROUP_SIZE;
    results want = {.sub_least = INT64_MAX, .least = INT32_MAX, .broadcast = group.items[group.size - 1].real / 3.0};
    float prefix = group.items[item].real;
    for (int width = 1; width < SY_SUB_GROUP_SIZE; width *= 2)
        prefix += item & width ? (float)tree_sum(group, (item ^ width) & -width, width, false) : 0;
    for (int first = 0; first < group.size; first += SY_SUB_GROUP_SIZE) {
        float sum = (float)tree_sum(group, first, SY_SUB_GROUP_SIZE, false);
        if (first == own_first) {
            want.sub_sum = sum;
            want.inclusive = want.sum + prefix;
        }
        want.sum += sum;
        want.wide_sum += tree_sum(group, first, SY_SUB_GROUP_SIZE, true);
    }
    for (int other = 0; other < group.size; other++) {
        if (!is_present(group, other))
            continue;
        int whole = group.items[other].whole;
        int64_t wide = whole * INT64_C(1000003);
        want.exclusive += other < item ? wide : 0;
        if (other / SY_SUB_GROUP_SIZE == item / SY_SUB_GROUP_SIZE && wide < want.sub_least)
            want.sub_least = wide;
        want.least = whole < want.least ? whole : want.least;
        want.most = (unsigned)whole > want.most ? (unsigned)whole : want.most;
    }
    return want;
}

static void compare(view group, const results *got)
{
    for (int item = 0; item < group.size; item++) {
        if (!is_present(group, item))
            continue;
        results want = expected(group, item);
#define SAME(field)                                                                                               \
    EXPECT(got[item].field == want.field, "round %d, item %d of %d: " #field " is %.17g, not %.17g", group.round, \
           item, group.size, (double)got[item].field, (double)want.field)
        SAME(sum);
        SAME(inclusive);
        SAME(sub_sum);
        SAME(wide_sum);
        SAME(broadcast);
        SAME(exclusive);
        SAME(sub_least);
        SAME(least);
        SAME(most);
    }
}

/* The first sub-group leaves whole, the second stays whole, and the last work-item stays to broadcast. */
static int rounds_for(int item, int size)
{
    int sub_group = item / SY_SUB_GROUP_SIZE;
    if (item == size - 1 || sub_group == 1)
        return ROUNDS;
    return sub_group == 0 && size > SY_SUB_GROUP_SIZE ? item % 2 : random_int(0, ROUNDS);
}

static void run(sy_queue *queue, int width, int height, bool dwindles)
{
    static input in[MAX_ITEMS];
    static results out[ROUNDS * MAX_ITEMS];
    int size = width * height;
    for (int i = 0; i < GROUPS * size; i++)
        in[i] = (input){random_float(-100, 100), (int)random_u32(), dwindles ? rounds_for(i % size, size) : 1};
    poison(out, sizeof out);

    sy_buffer *inputs = sy_buffer_wrap(in, MAX_ITEMS), *outputs = sy_buffer_wrap(out, COUNT(out));
    sy_grid grid = sy_nd_range(sy_range(GROUPS * width, height), sy_range(width, height));
    sy_launch(queue, dwindles ? dwindling : everyone, grid, sy_read(inputs), sy_write(outputs));
    EXPECT_OK(sy_buffer_destroy(inputs));
    EXPECT_OK(sy_buffer_destroy(outputs));
    for (int round = 0; round < ROUNDS; round++)
        for (unsigned first = 0; first < (unsigned)(GROUPS * size); first += size)
            compare((view){&in[first], size, round}, &out[round * MAX_ITEMS + first]);
}

int main(void)
{
    sy_queue *queue = need(sy_queue_create(NULL));
    run(queue, 13, 11, false);
    run(queue, 13, 11, true);
    /* A driver may take seconds to compile each shape. */
    if (strncmp(sy_queue_device(queue)->id, "opencl", strlen("opencl")) != 0) {
        static const int shapes[][2] = {{1, 1}, {7, 1}, {32, 1}, {33, 1}, {256, 1}, {32, 32}};
        for (size_t i = 0; i < 2 * COUNT(shapes); i++)
            run(queue, shapes[i / 2][0], shapes[i / 2][1], i % 2);
    }
    EXPECT_OK(sy_queue_destroy(queue));
    return verdict();
}
