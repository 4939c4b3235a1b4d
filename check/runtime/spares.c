/* The pool of freed memory. Numbers stand for the blocks. */
#include "lib/spares.h"
#include "check/suites.h"

enum { KIB = 1024, LIMIT = 1024 * KIB };

static spares pool;
static uintptr_t released, last_released;

static void release(device *owner, void *base)
{
    (void)owner;
    released++;
    last_released = (uintptr_t)base;
}

static void make_pool(void)
{
    spares_init(&pool, NULL, release, LIMIT);
}

START_TEST(rounding_leaves_a_small_gap)
{
    for (size_t bytes = 1; bytes < 4 * LIMIT; bytes += bytes / 17 + 1) {
        size_t rounded = spares_round_up(&pool, bytes);
        ck_assert(rounded > bytes && rounded - bytes <= (bytes < 16 * KIB ? 512 : bytes / 32));
    }
}
END_TEST

START_TEST(a_block_is_taken_once_and_only_for_a_similar_size)
{
    spares_give(&pool, (void *)1, 99 * KIB);
    ck_assert_ptr_null(spares_take(&pool, 100 * KIB));
    ck_assert_ptr_null(spares_take(&pool, 50 * KIB));
    ck_assert_ptr_eq(spares_take(&pool, 100 * KIB - 1), (void *)1);
    ck_assert_ptr_null(spares_take(&pool, 99 * KIB));
    ck_assert(!spares_release_all(&pool));
}
END_TEST

START_TEST(the_oldest_blocks_go_when_it_is_full)
{
    spares_give(&pool, (void *)1, LIMIT / 2 - 1);
    spares_give(&pool, (void *)2, LIMIT / 2 - 1);
    spares_give(&pool, (void *)3, LIMIT + 1);
    ck_assert(released == 1 && last_released == 3);
    spares_give(&pool, (void *)4, 1);
    ck_assert(released == 2 && last_released == 1);
    for (uintptr_t i = 0; i < MAX_SPARES; i++)
        spares_give(&pool, (void *)(5 + i), 1);
    ck_assert(released == 4 && last_released == 4);
    ck_assert(spares_release_all(&pool));
    ck_assert_uint_eq(released, 4 + MAX_SPARES);
}
END_TEST

SUITE(spares)
{
    tcase_add_checked_fixture(tests, make_pool, NULL);
    tcase_add_test(tests, rounding_leaves_a_small_gap);
    tcase_add_test(tests, a_block_is_taken_once_and_only_for_a_similar_size);
    tcase_add_test(tests, the_oldest_blocks_go_when_it_is_full);
}
