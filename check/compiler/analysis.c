/* The sweep, uniformity, liveness and the cut at barriers. */
#include "check/compiler/fixture.h"
#include "spirv/analysis/barrier_cut.h"
#include "spirv/analysis/uniformity.h"

static ir_value *number(ir_builder *b, uint64_t bits)
{
    return ir_constant(b->kernel, IR_I32, bits);
}

static ir_value *local_id(ir_builder *b, uint32_t dimension)
{
    return ir_resize(b, ir_position(b, IR_LOCAL_ID, dimension), IR_I32, false);
}

static ir_value *flagged(ir_value *value, uint32_t flags)
{
    value->flags = flags;
    return value;
}

static ir_uniformity analyse(ir_builder *b)
{
    return ir_find_uniformity(fixture_finish(b));
}

#define ASSERT_SPREAD(u, value, want) ck_assert_int_eq((u).shapes[(value)->id].spread, want)
#define ASSERT_STRIDE(u, value, want)                           \
    do {                                                        \
        ASSERT_SPREAD(u, value, IR_STRIDED);                    \
        ck_assert_int_eq((u).shapes[(value)->id].stride, want); \
    } while (0)

/* Counts from 0 while it is below `limit`; gives the counter. */
static ir_value *count_to(ir_builder *b, ir_value *limit, ir_repeat *loop)
{
    *loop = ir_begin_repeat(b);
    ir_value *counter = ir_carry(b, loop, number(b, 0)), *next = ir_binary_constant(b, IR_ADD, counter, 1);
    ir_value *again = ir_binary(b, IR_ULT, next, limit);
    ir_carry_on(b, counter, next);
    ir_repeat_while(b, loop, again);
    return counter;
}

START_TEST(strides_follow_arithmetic)
{
    ir_builder b = fixture_kernel();
    ir_value *n = fixture_param(&b, "n", IR_I32), *data = fixture_param(&b, "data", IR_GLOBAL_PTR);
    ir_value *x = local_id(&b, 0), *row = ir_binary(&b, IR_MUL, local_id(&b, 1), n);
    ir_value *index = flagged(ir_binary(&b, IR_ADD, row, x), IR_NO_SIGNED_WRAP);
    ir_value *offset = ir_binary_constant(&b, IR_SHL, ir_resize(&b, index, IR_I64, true), 2);
    ir_value *address = ir_binary(&b, IR_PTR_ADD, data, offset);
    ir_value *backwards = ir_binary(&b, IR_SUB, n, x), *column = ir_binary(&b, IR_MUL, x, n);
    ir_value *own = ir_load(&b, IR_I32, address), *shared = ir_load(&b, IR_I32, data);
    ir_value *ticket = ir_atomic_update(&b, IR_ADD, data, n);

    ir_uniformity u = analyse(&b);
    ASSERT_STRIDE(u, row, 0);
    ASSERT_STRIDE(u, index, 1);
    ASSERT_STRIDE(u, address, 4);
    ASSERT_STRIDE(u, backwards, -1);
    ASSERT_SPREAD(u, column, IR_SCATTERED);
    ASSERT_SPREAD(u, own, IR_SCATTERED);
    ASSERT_SPREAD(u, shared, IR_UNIFORM);
    ASSERT_SPREAD(u, ticket, IR_SCATTERED);
}

START_TEST(an_index_that_may_wrap_loses_its_stride_when_widened)
{
    ir_builder b = fixture_kernel();
    ir_value *n = fixture_param(&b, "n", IR_I32), *x = local_id(&b, 0);
    ir_value *wrapping = ir_binary(&b, IR_ADD, x, n), *exact = flagged(ir_binary(&b, IR_ADD, x, n), IR_NO_SIGNED_WRAP);
    ir_value *lost = ir_resize(&b, wrapping, IR_I64, true), *kept = ir_resize(&b, exact, IR_I64, true);
    ir_value *other_sign = ir_resize(&b, exact, IR_I64, false);
    ir_value *byte = ir_resize(&b, ir_resize(&b, x, IR_I8, false), IR_I64, false);

    ir_uniformity u = analyse(&b);
    ASSERT_STRIDE(u, wrapping, 1);
    ASSERT_STRIDE(u, kept, 1);
    ASSERT_SPREAD(u, lost, IR_SCATTERED);
    ASSERT_SPREAD(u, other_sign, IR_SCATTERED);
    ASSERT_SPREAD(u, byte, IR_SCATTERED);
}

START_TEST(only_a_divergent_branch_scatters_its_phis)
{
    bool diverges = _i;
    ir_builder b = fixture_kernel();
    ir_value *n = fixture_param(&b, "n", IR_I32);
    ir_if test = ir_begin_if(&b, ir_binary_constant(&b, IR_ULT, diverges ? local_id(&b, 0) : n, 5));
    ir_repeat loop;
    ir_value *counter = count_to(&b, n, &loop);
    ir_end_if(&b, &test);
    ir_value *merged = ir_merge(&b, &test, counter, n);

    ir_uniformity u = analyse(&b);
    ASSERT_SPREAD(u, merged, diverges ? IR_SCATTERED : IR_UNIFORM);
    ck_assert(u.diverges[test.head->id] == diverges);
    ck_assert(u.is_together[loop.header->id] == !diverges);
    ck_assert(u.is_together[test.join->id]);
    ck_assert(ir_is_uniform_in(&u, counter, loop.exit));
}

START_TEST(a_counter_is_uniform_inside_a_divergent_loop_alone)
{
    ir_builder b = fixture_kernel();
    ir_repeat loop;
    ir_value *counter = count_to(&b, local_id(&b, 0), &loop), *after = ir_binary_constant(&b, IR_ADD, counter, 7);

    ir_uniformity u = analyse(&b);
    ck_assert(ir_is_uniform_in(&u, counter, loop.header));
    ck_assert(!ir_is_uniform_in(&u, counter, loop.exit));
    ASSERT_SPREAD(u, after, IR_SCATTERED);
    ck_assert(!u.is_together[loop.header->id]);
    ck_assert(u.is_together[loop.exit->id]);
}

START_TEST(nothing_is_together_after_a_divergent_return)
{
    ir_builder b = fixture_kernel();
    ir_value *n = fixture_param(&b, "n", IR_I32);
    ir_block *gone = ir_add_block(b.kernel), *rest = ir_add_block(b.kernel);
    ir_value *is_surplus = ir_binary(&b, IR_ULT, n, local_id(&b, 0));
    ir_branch(&b, is_surplus, _i ? gone : rest, _i ? rest : gone);
    b = ir_at_end(b.kernel, gone);
    ir_return(&b);
    b = ir_at_end(b.kernel, rest);
    ir_repeat loop;
    ir_value *counter = count_to(&b, n, &loop);

    ir_uniformity u = analyse(&b);
    ck_assert(!u.is_together[rest->id] && !u.is_together[loop.exit->id]);
    ck_assert(ir_is_uniform_in(&u, counter, loop.exit));
}

/* The entry branches into either block of a cycle; `left` counts the rounds and `right` may leave. */
START_TEST(a_cycle_with_two_entries)
{
    bool diverges = _i;
    ir_builder b = fixture_kernel();
    ir_kernel *kernel = b.kernel;
    ir_value *n = fixture_param(&b, "n", IR_I32);
    ir_block *entry = b.block, *left = ir_add_block(kernel), *right = ir_add_block(kernel), *end = ir_add_block(kernel);
    ir_branch(&b, ir_binary_constant(&b, IR_ULT, diverges ? local_id(&b, 0) : n, 5), left, right);
    ir_value *in_left = ir_phi(kernel, left, IR_I32), *in_right = ir_phi(kernel, right, IR_I32);
    ir_phi_add(kernel, in_left, number(&b, 0), entry);
    ir_phi_add(kernel, in_left, in_right, right);
    b = ir_at_end(kernel, left);
    ir_phi_add(kernel, in_right, number(&b, 0), entry);
    ir_phi_add(kernel, in_right, ir_binary_constant(&b, IR_ADD, in_left, 1), left);
    ir_jump(&b, right);
    b = ir_at_end(kernel, right);
    ir_branch(&b, ir_binary(&b, IR_ULT, in_right, n), left, end);
    b = ir_at_end(kernel, end);

    ir_uniformity u = analyse(&b);
    ASSERT_SPREAD(u, in_right, diverges ? IR_SCATTERED : IR_UNIFORM);
    ck_assert(u.is_together[left->id] == !diverges);
    ck_assert(u.is_together[end->id]);
    ck_assert_uint_eq(u.sweep.cycle_count, 1);
    ck_assert_ptr_nonnull(ir_innermost_cycle(&u.sweep, left));
    ck_assert_ptr_eq(ir_innermost_cycle(&u.sweep, left), ir_innermost_cycle(&u.sweep, right));
    IR_EACH_BLOCK (block, kernel)
        for (unsigned i = 0; i < ir_successor_count(block); i++)
            ck_assert_uint_gt(ir_edge_station(&u.sweep, block, block->successors[i]), u.sweep.station_of[block->id]);
}

static bool holds(ir_value_list list, const ir_value *value)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i] == value)
            return true;
    return false;
}

START_TEST(the_cut_keeps_what_lives_across_each_meeting)
{
    ir_builder b = fixture_kernel();
    ir_value *data = fixture_param(&b, "data", IR_GLOBAL_PTR), *limit = ir_load(&b, IR_I32, data), *x = local_id(&b, 0);
    ir_repeat loop = ir_begin_repeat(&b);
    ir_value *counter = ir_carry(&b, &loop, x), *next = ir_binary_constant(&b, IR_ADD, counter, 1);
    ir_value *barrier = ir_build_array(&b, IR_BARRIER, IR_VOID, 0, NULL), *again = ir_binary(&b, IR_ULT, next, limit);
    ir_carry_on(&b, counter, next);
    ir_repeat_while(&b, &loop, again);
    ir_store(&b, data, ir_build(&b, IR_SHUFFLE, IR_I32, number(&b, ~0U), next, number(&b, 0)));
    ir_kernel *kernel = fixture_finish(&b);

    ir_liveness liveness = ir_find_liveness(kernel);
    ck_assert(holds(liveness.live_out[0], x) && !holds(liveness.live_in[loop.header->id], x));
    ck_assert(holds(liveness.live_in[loop.header->id], limit) && !holds(liveness.live_in[loop.exit->id], limit));

    ir_barrier_cut cut = ir_cut_at_barriers(kernel, IR_MEETS_GROUP | IR_MEETS_SUB_GROUP);
    ck_assert_uint_eq(cut.points.count, 2);
    ck_assert_ptr_eq(cut.points.items[0].meeting, barrier);
    ck_assert_uint_eq(cut.points.items[0].live.count, 2);
    ck_assert(holds(cut.kept, next) && holds(cut.kept, limit) && !cut.is_kept[counter->id]);
    ck_assert_uint_eq(cut.points.items[1].live.count, 0);
    ck_assert_uint_eq(ir_cut_at_barriers(kernel, IR_MEETS_GROUP).points.count, 1);
}

SUITE(analysis)
{
    tcase_add_test(tests, strides_follow_arithmetic);
    tcase_add_test(tests, an_index_that_may_wrap_loses_its_stride_when_widened);
    tcase_add_loop_test(tests, only_a_divergent_branch_scatters_its_phis, 0, 2);
    tcase_add_test(tests, a_counter_is_uniform_inside_a_divergent_loop_alone);
    tcase_add_loop_test(tests, nothing_is_together_after_a_divergent_return, 0, 2);
    tcase_add_loop_test(tests, a_cycle_with_two_entries, 0, 2);
    tcase_add_test(tests, the_cut_keeps_what_lives_across_each_meeting);
}
