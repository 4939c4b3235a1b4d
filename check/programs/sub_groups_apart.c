/* Sub-groups of one group that are at different calls, or in different rounds of a loop, or at a barrier while others
   still shuffle; with lanes that have returned, and a last sub-group that is short. */
#include "expect.h"

enum { LANES = SY_SUB_GROUP_SIZE, WIDTH = 21, HEIGHT = 5, GROUP = WIDTH * HEIGHT, GROUPS = 2, ITEMS = GROUP * GROUPS };

static unsigned lanes_in(unsigned sub_group, unsigned limit)
{
    unsigned existing = GROUP - sub_group * LANES;
    return existing < limit ? existing : limit;
}

/* Lanes from `limit` on return at once. */
SY_KERNEL void apart(unsigned *data, unsigned limit)
{
    SY_LOCAL unsigned shared[GROUP];
    unsigned lane = sy_lane_id(), sub_group = sy_sub_group_id(), id = sub_group * LANES + lane;
    unsigned *own = &data[sy_group_id(0) * GROUP + id], v = *own, lanes = lanes_in(sub_group, limit);
    if (lane >= limit)
        return;

    for (unsigned i = 0; i < 2 * sub_group; i++) {
        if ((sub_group + i) % 2)
            v = v * 3 + sy_shuffle(v, (lane + 1) % lanes);
        else
            v += sy_ballot(v & 4) >> lane % 3;
    }
    if (sub_group == 1) {
        shared[id] = v;
        sy_sub_group_barrier();
        v ^= shared[LANES + (lane + 2) % lanes] >> 1;
        sy_sub_group_barrier();
    }
    shared[id] = v;
    sy_barrier();
    *own = v + shared[(sub_group + 1) % 4 * LANES];
}

/* The same exchanges where the whole group stays together. */
SY_KERNEL void together(unsigned *data, unsigned rounds)
{
    unsigned lane = sy_lane_id(), sub_group = sy_sub_group_id();
    unsigned *own = &data[sy_group_id(0) * GROUP + sub_group * LANES + lane], v = *own;
    for (unsigned i = 0; i < rounds; i++) {
        v = v * 3 + sy_shuffle(v, (lane + 1) % lanes_in(sub_group, LANES));
        v += sy_ballot(v & 4) >> lane % 3;
    }
    *own = v;
}

static void expect_shuffle(unsigned *v, unsigned lanes)
{
    unsigned first = v[0];
    for (unsigned lane = 0; lane < lanes; lane++)
        v[lane] = v[lane] * 3 + (lane + 1 < lanes ? v[lane + 1] : first);
}

static void expect_ballot(unsigned *v, unsigned lanes)
{
    unsigned votes = 0;
    for (unsigned lane = 0; lane < lanes; lane++)
        votes |= (v[lane] >> 2 & 1) << lane;
    for (unsigned lane = 0; lane < lanes; lane++)
        v[lane] += votes >> lane % 3;
}

static void expect_apart(unsigned *values, unsigned limit)
{
    unsigned before[GROUP];
    for (unsigned sub_group = 0; sub_group < 4; sub_group++)
        for (unsigned i = 0; i < 2 * sub_group; i++)
            ((sub_group + i) % 2 ? expect_shuffle : expect_ballot)(values + sub_group * LANES,
                                                                   lanes_in(sub_group, limit));
    memcpy(before, values, sizeof before);
    for (unsigned lane = 0; lane < limit; lane++)
        values[LANES + lane] ^= before[LANES + (lane + 2) % limit] >> 1;
    memcpy(before, values, sizeof before);
    for (unsigned id = 0; id < GROUP; id++)
        if (id % LANES < limit)
            values[id] += before[(id / LANES + 1) % 4 * LANES];
}

static void expect_together(unsigned *values, unsigned rounds)
{
    for (unsigned sub_group = 0; sub_group < 4; sub_group++)
        for (unsigned i = 0; i < rounds; i++) {
            expect_shuffle(values + sub_group * LANES, lanes_in(sub_group, LANES));
            expect_ballot(values + sub_group * LANES, lanes_in(sub_group, LANES));
        }
}

static void check(sy_queue *q, const char *name, void (*kernel)(unsigned *, unsigned),
                  void (*expect)(unsigned *, unsigned), unsigned argument)
{
    unsigned got[ITEMS], want[ITEMS];
    for (unsigned i = 0; i < ITEMS; i++)
        got[i] = want[i] = random_u32();
    sy_buffer *data = need(sy_buffer_wrap(got, ITEMS));
    sy_grid grid = sy_nd_range(sy_range(WIDTH * GROUPS, HEIGHT), sy_range(WIDTH, HEIGHT));
    sy_launch(q, kernel, grid, sy_read_write(data), argument);
    EXPECT_OK(sy_buffer_destroy(data));
    for (unsigned group = 0; group < GROUPS; group++)
        expect(want + group * GROUP, argument);
    for (unsigned i = 0; i < ITEMS; i++)
        EXPECT(got[i] == want[i], "%s(%u): work-item %u has %u, not %u", name, argument, i, got[i], want[i]);
}

int main(void)
{
    sy_queue *q = need(sy_queue_create(NULL));
    static const unsigned limits[] = {1, 5, 20, LANES};
    for (size_t i = 0; i < COUNT(limits); i++) {
        check(q, "apart", apart, expect_apart, limits[i]);
        check(q, "together", together, expect_together, limits[i]);
    }
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
