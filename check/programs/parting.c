/* Work-items that run in step on a CPU part ways here, and must each keep their own values: through loops that they
   leave at different times, cycles with two entries, and barriers and shuffles that they reach in different rounds. */
#include "expect.h"

enum { GROUP = 600, GROUPS = 2, ITEMS = GROUP * GROUPS, ROUNDS = 4 };

/* `n` is the same for all, so the counters are too, until a work-item leaves their loop. */
static unsigned wander(unsigned id, unsigned n)
{
    unsigned a = 1, b = 2, sum = 0, outer, inner = 0;
    for (outer = 0; outer < n; outer++) {
        for (inner = outer; inner < n; inner++) {
            unsigned old = a;
            a = b + inner * (id & 1);
            b = old;
            if ((id + inner * outer) % 7 == 0)
                break;
            if ((id ^ inner) % 61 == 0)
                goto out;
        }
        sum = sum * 31 + inner;
        if ((id + outer) % 3 == 0)
            continue;
        sum += a - b;
    }
out:;
    unsigned steps = 0;
    if (id % 5 < 2)
        goto second;
first:
    sum = sum * 3 + steps++;
    if (sum % 11 == 0)
        goto done;
second:
    sum ^= sum >> 3;
    if (++steps < n)
        goto first;
done:
    return sum + outer * 1000 + inner * 100000 + steps * 10000000 + a;
}

SY_KERNEL void wanderers(unsigned n, unsigned *results)
{
    results[sy_global_id(0)] = wander(sy_global_id(0), n);
}

static bool returns_early(unsigned id)
{
    return id % 32 == 9;
}

/* A work-item meets the others on every so-manyth round of its loop. */
static unsigned period_of(unsigned id)
{
    return 1 + id / 3 % 3;
}

SY_KERNEL void latecomers(unsigned rounds, unsigned *results)
{
    SY_LOCAL unsigned board[GROUP];
    unsigned id = sy_local_id(0), *result = &results[sy_global_id(0)], sum = 0;
    if (returns_early(id)) {
        board[id] = *result = 77;
        return;
    }
    for (unsigned round = 1, met = 0; met < rounds; round++) {
        if (round % period_of(id))
            continue;
        board[id] = round;
        sy_barrier();
        sum = sum * 5 + board[(id + 40) % GROUP] + round;
        sy_barrier();
        met++;
    }
    for (unsigned round = 1, met = 0; met < rounds; round++) {
        if (round % period_of(id))
            continue;
        sum = sum * 5 + sy_shuffle(round, 4) + sy_ballot(round % 2);
        met++;
    }
    *result = sum;
}

static unsigned latecomer(unsigned id)
{
    if (returns_early(id))
        return 77;
    unsigned sum = 0, other = (id + 40) % GROUP, first = id - id % 32;
    for (unsigned met = 1; met <= ROUNDS; met++)
        sum = sum * 5 + (returns_early(other) ? 77 : met * period_of(other)) + met * period_of(id);
    for (unsigned met = 1; met <= ROUNDS; met++) {
        unsigned votes = 0;
        for (unsigned lane = 0; lane < 32 && first + lane < GROUP; lane++)
            votes |= (!returns_early(first + lane) && met * period_of(first + lane) % 2) ? 1U << lane : 0;
        sum = sum * 5 + met * period_of(first + 4) + votes;
    }
    return sum;
}

int main(void)
{
    static unsigned wandered[ITEMS], met[ITEMS];
    sy_queue *q = need(sy_queue_create(NULL));
    sy_buffer *first = sy_buffer_wrap(wandered, ITEMS), *second = sy_buffer_wrap(met, ITEMS);
    sy_launch(q, wanderers, sy_range(ITEMS), 20, sy_overwrite(first));
    sy_launch(q, latecomers, sy_nd_range(sy_range(ITEMS), sy_range(GROUP)), ROUNDS, sy_overwrite(second));
    EXPECT_OK(sy_buffer_destroy(first));
    EXPECT_OK(sy_buffer_destroy(second));
    for (unsigned i = 0; i < ITEMS; i++) {
        EXPECT(wandered[i] == wander(i, 20), "wanderer %u has %u, not %u", i, wandered[i], wander(i, 20));
        EXPECT(met[i] == latecomer(i % GROUP), "latecomer %u has %u, not %u", i, met[i], latecomer(i % GROUP));
    }
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
