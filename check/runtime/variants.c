/* How many variants launches of one kernel compile, as their arguments stay or change. */
#include "check/runtime/rig.h"

enum { LARGE = 1 << 14, SMALL = 64 };

static uint32_t data[LARGE];

/* Launches with each of `values` salts, `repeats` times in a row, and says how many variants that took. */
static size_t compilations_for(size_t items, uint32_t values, unsigned repeats)
{
    sy_buffer *buffer = rig_wrap_counting(data, items);
    uint32_t last = items - 1;
    for (uint32_t salt = 0; salt < values; salt++)
        for (unsigned i = 0; i < repeats; i++) {
            sy_launch(gpu, stir, sy_range(items), salt, sy_read_write(buffer));
            last = stirred(last, salt);
        }
    assert_ok(sy_buffer_destroy(buffer));
    ck_assert_uint_eq(data[items - 1], last);
    return recorders[0].compilations;
}

START_TEST(a_scalar_that_stays_compiles_once)
{
    ck_assert_uint_eq(compilations_for(LARGE, 1, 40), 1);
}
END_TEST

START_TEST(a_scalar_that_always_changes_compiles_three_times)
{
    ck_assert_uint_eq(compilations_for(LARGE, 40, 1), 3);
}
END_TEST

START_TEST(a_scalar_that_settles_again_and_again_stops_compiling)
{
    ck_assert_uint_eq(compilations_for(LARGE, 9, 34), 6);
}
END_TEST

START_TEST(a_small_launch_is_not_specialised_for_its_scalars)
{
    ck_assert_uint_eq(compilations_for(SMALL, 40, 1), 1);
}
END_TEST

SUITE(variants)
{
    rig_attach(tests);
    tcase_add_test(tests, a_scalar_that_stays_compiles_once);
    tcase_add_test(tests, a_scalar_that_always_changes_compiles_three_times);
    tcase_add_test(tests, a_scalar_that_settles_again_and_again_stops_compiling);
    tcase_add_test(tests, a_small_launch_is_not_specialised_for_its_scalars);
}
