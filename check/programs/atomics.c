/* Every atomic on every type, under contention: in global memory, in local memory, and through a pointer that may be
   either. Then C's own atomics, and fences that publish data to another group. */
#include "check/programs/expect.h"
#include <stdatomic.h>

enum { GROUP = 48, GROUPS = 5, ITEMS = GROUP * GROUPS };

#define INTEGERS(X) X(int32_t) X(uint32_t) X(int64_t) X(uint64_t)
#define NUMBERS(X) INTEGERS(X) X(float) X(double)

/* The results do not depend on the order. `tickets` sums the old values of `count`, and `swapped` those of `slot`. */
#define CELLS(T)                                                             \
    struct {                                                                 \
        T count, tickets, down, least, most, slot, swapped, retried, stored; \
    } of_##T;
#define BITS(T)          \
    struct {             \
        T all, any, odd; \
    } bits_of_##T;
typedef struct {
    NUMBERS(CELLS)
    INTEGERS(BITS)
} cells;

/* Of both signs, and past 32 bits where the type has room. Sums of these are exact in every type. */
#define VALUE(T, item) ((T)((T)(item) * (T)(sizeof(T) == 8 ? 0x100000001 : 3) - 100))

#define UPDATE(T)                                                                     \
    {                                                                                 \
        __auto_type own = &c->of_##T;                                                 \
        sy_atomic_add(&own->tickets, sy_atomic_add(&own->count, 2));                  \
        sy_atomic_sub(&own->down, VALUE(T, item));                                    \
        sy_atomic_min(&own->least, VALUE(T, item));                                   \
        sy_atomic_max(&own->most, VALUE(T, item));                                    \
        sy_atomic_add(&own->swapped, sy_atomic_exchange(&own->slot, VALUE(T, item))); \
        T seen = sy_atomic_load(&own->retried), expected;                             \
        do {                                                                          \
            expected = seen;                                                          \
            seen = sy_atomic_cas(&own->retried, expected, expected + VALUE(T, item)); \
        } while (seen != expected);                                                   \
        sy_atomic_store(&own->stored, VALUE(T, 7));                                   \
    }
#define UPDATE_BITS(T)                                                   \
    sy_atomic_and(&c->bits_of_##T.all, ~((uint64_t)1 << item * 2 % 62)); \
    sy_atomic_or(&c->bits_of_##T.any, (uint64_t)1 << item * 3 % 63);     \
    sy_atomic_xor(&c->bits_of_##T.odd, VALUE(T, item));

static void update(cells *c, int item){NUMBERS(UPDATE) INTEGERS(UPDATE_BITS)}

/* `all` starts with the cells that every group shares; each group's own follow. */
SY_KERNEL void in_known_spaces(cells initial, cells *all)
{
    SY_LOCAL cells shared;
    if (sy_local_id(0) == 0)
        shared = initial;
    sy_barrier();
    update(&shared, (int)sy_local_id(0));
    update(all, (int)sy_global_id(0));
    sy_barrier();
    if (sy_local_id(0) == 0)
        all[1 + sy_group_id(0)] = shared;
}

SY_KERNEL void in_either_space(cells initial, cells *all)
{
    cells *own = &all[1 + sy_group_id(0)], *chosen = sy_group_id(0) % 2 ? sy_local_memory() : own;
    if (sy_local_id(0) == 0)
        *chosen = initial;
    sy_barrier();
    update(chosen, (int)sy_local_id(0));
    sy_barrier();
    if (sy_local_id(0) == 0)
        *own = *chosen;
}

#define SAME(field)                                                                                   \
    EXPECT(got->field == want.field, "%s: " #field " is %.17g, not %.17g", where, (double)got->field, \
           (double)want.field);
/* clang-format off */
#define SAME_CELLS(T) \
    got->of_##T.swapped += got->of_##T.slot; \
    want.of_##T.swapped += want.of_##T.slot; \
    SAME(of_##T.count) SAME(of_##T.tickets) SAME(of_##T.down) SAME(of_##T.least) SAME(of_##T.most) \
    SAME(of_##T.swapped) SAME(of_##T.retried) SAME(of_##T.stored)
/* clang-format on */
#define SAME_BITS(T) SAME(bits_of_##T.all) SAME(bits_of_##T.any) SAME(bits_of_##T.odd)

static void expect_cells(cells *got, cells want, int items, const char *where)
{
    for (int item = 0; item < items; item++)
        update(&want, item);
    NUMBERS(SAME_CELLS)
    INTEGERS(SAME_BITS)
}

#define START(T) .of_##T = {.count = 1, .least = 90, .most = 1},
#define START_BITS(T) .bits_of_##T.all = -1,

static void test_every_atomic(sy_queue *q, bool are_spaces_known)
{
    cells initial = {NUMBERS(START) INTEGERS(START_BITS)}, all[1 + GROUPS] = {initial};
    sy_buffer *buffer = sy_buffer_wrap(all, COUNT(all));
    sy_launch(q, (are_spaces_known ? in_known_spaces : in_either_space),
              sy_nd_range(sy_range(ITEMS), sy_range(GROUP), sizeof(cells)), initial, sy_read_write(buffer));
    EXPECT_OK(sy_buffer_destroy(buffer));
    expect_cells(all, initial, are_spaces_known ? ITEMS : 0, "global");
    for (int group = 0; group < GROUPS; group++)
        expect_cells(&all[1 + group], initial, GROUP, are_spaces_known ? "local" : "either");
}

/* ---- C's own atomics, of every width, and fences ---- */

typedef struct {
    atomic_int count;
    _Atomic float sum;
    atomic_uchar bytes[3];
    atomic_ushort odd;
    atomic_flag taken;
    int winners, retried, turn, finished;
    long chain[GROUPS], parts[GROUPS], total;
} board;

/* A group waits only for one that took an earlier ticket, and so has started. */
static void pass_on(board *b)
{
    int ticket = sy_atomic_add(&b->finished, 1);
    while (__atomic_load_n(&b->turn, __ATOMIC_ACQUIRE) != ticket)
        continue;
    b->chain[ticket] = ticket ? 3 * b->chain[ticket - 1] : 1;
    __atomic_store_n(&b->turn, ticket + 1, __ATOMIC_RELEASE);
}

SY_KERNEL void with_c_atomics(board *b, unsigned *arrivals)
{
    int item = (int)sy_global_id(0), seen = 0;
    b->count++;
    b->sum += 0.5F;
    atomic_fetch_add(&b->bytes[item % 3], 5);
    atomic_fetch_xor_explicit(&b->odd, item * 257 + 1, memory_order_relaxed);
    if (!atomic_flag_test_and_set(&b->taken))
        __sync_fetch_and_add(&b->winners, 1);
    while (!__atomic_compare_exchange_n(&b->retried, &seen, seen + item, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
        continue;
    sy_group_fence();
    if (sy_local_id(0) != 0)
        return;

    pass_on(b);
    b->parts[sy_group_id(0)] = item + 1;
    sy_fence();
    if (sy_atomic_add(arrivals, 1) == GROUPS - 1) {
        sy_fence();
        for (int group = 0; group < GROUPS; group++)
            b->total += b->parts[group];
    }
}

static void test_c_atomics(sy_queue *q)
{
    board b = {0};
    unsigned arrivals = 0, odd = 0;
    sy_buffer *buffer = sy_buffer_wrap(&b, 1), *counter = sy_buffer_wrap(&arrivals, 1);
    sy_launch(q, with_c_atomics, sy_nd_range(sy_range(ITEMS), sy_range(GROUP)), sy_read_write(buffer),
              sy_read_write(counter));
    EXPECT_OK(sy_buffer_destroy(buffer));
    EXPECT_OK(sy_buffer_destroy(counter));
    for (int item = 0; item < ITEMS; item++)
        odd ^= item * 257 + 1;
    EXPECT(b.count == ITEMS && b.sum == ITEMS * 0.5F, "the count is %d and the sum %g", b.count, b.sum);
    EXPECT(b.odd == (uint16_t)odd, "the 16 bits are %#x", b.odd);
    for (int i = 0; i < 3; i++)
        EXPECT(b.bytes[i] == (uint8_t)(ITEMS / 3 * 5), "byte %d is %d", i, b.bytes[i]);
    EXPECT(b.winners == 1 && b.retried == ITEMS * (ITEMS - 1) / 2, "%d winners, and %d by retrying", b.winners,
           b.retried);
    EXPECT(b.chain[GROUPS - 1] == 81, "the chain ends in %ld", b.chain[GROUPS - 1]);
    EXPECT(b.total == GROUP * GROUPS * (GROUPS - 1) / 2 + GROUPS, "the last group saw a total of %ld", b.total);
}

int main(void)
{
    sy_queue *q = need(sy_queue_create(NULL));
    test_every_atomic(q, true);
    test_every_atomic(q, false);
    test_c_atomics(q);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
