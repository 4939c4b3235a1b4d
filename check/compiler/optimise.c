/* What the optimiser must find, and what it must leave alone. Whole programs check that its results are right. */
#include "spirv/optimise/optimise.h"
#include "check/compiler/fixture.h"
#include "spirv/analysis/counters.h"

static ir_value *number(ir_builder *b, int32_t n)
{
    return ir_constant(b->kernel, IR_I32, n);
}

static ir_value *local_id(ir_builder *b, uint32_t group_size)
{
    b->kernel->group_size[0] = group_size;
    return ir_resize(b, ir_position(b, IR_LOCAL_ID, 0), IR_I32, false);
}

static ir_value *element(ir_builder *b, ir_value *array, ir_value *index)
{
    return ir_binary(b, IR_PTR_ADD, array, ir_binary_constant(b, IR_SHL, ir_resize(b, index, IR_I64, true), 2));
}

static ir_kernel *simplified(ir_builder *b)
{
    ir_kernel *kernel = fixture_finish(b);
    FIXTURE_TRY(ir_simplify(kernel); ir_verify(kernel));
    return kernel;
}

static const ir_value *find(const ir_kernel *kernel, ir_op op, unsigned nth)
{
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (value, block)
            if (value->op == op && nth-- == 0)
                return value;
    ck_abort_msg("too few of %s in\n%s", ir_ops[op].text, fixture_text(kernel));
}

static const struct {
    ir_op op;
    ir_type type;
    uint64_t a, b, result;
} sums[] = {
    {IR_ADD, IR_I8, 200, 100, 44},
    {IR_MUL, IR_I16, 0xffff, 0xffff, 1},
    {IR_SDIV, IR_I32, -7, 2, 0xfffffffd},
    {IR_SDIV, IR_I64, INT64_MIN, -1, INT64_MIN},
    {IR_SREM, IR_I8, -7, 3, 0xff},
    {IR_ASHR, IR_I16, 0x8000, 15, 0xffff},
    {IR_SMULH, IR_I64, -1, 5, UINT64_MAX},
    {IR_UMULH, IR_I32, 0x80000000, 6, 3},
    {IR_FADD, IR_F32, 0x3f800000, 0x33800000, 0x3f800000},
    {IR_FMIN, IR_F32, 0x7fc00000, 0x40000000, 0x40000000},
};

START_TEST(folds_constants)
{
    ir_builder b = fixture_kernel();
    ir_value *x = ir_constant(b.kernel, sums[_i].type, sums[_i].a);
    ir_store(&b, fixture_param(&b, "out", IR_GLOBAL_PTR), ir_binary_constant(&b, sums[_i].op, x, sums[_i].b));
    ck_assert(ir_is_constant(find(simplified(&b), IR_STORE, 0)->operands[1], sums[_i].result));
}
END_TEST

START_TEST(drops_a_guard_only_if_it_cannot_fail)
{
    ir_builder b = fixture_kernel();
    ir_value *out = fixture_param(&b, "out", IR_GLOBAL_PTR), *id = local_id(&b, 64);
    ir_if guard = ir_begin_if(&b, ir_binary_constant(&b, IR_SLT, id, 63 + _i));
    ir_store(&b, element(&b, out, id), id);
    ir_end_if(&b, &guard);
    ck_assert_uint_eq(fixture_count(simplified(&b), IR_BRANCH), _i == 0);
}
END_TEST

/* i = first; do { out[i] = in[i]; i += step; } while (i < limit); */
static ir_kernel *copy_loop(ir_builder *b, ir_value *first, ir_value *step, ir_value *limit)
{
    ir_value *in = fixture_param(b, "in", IR_GLOBAL_PTR), *out = fixture_param(b, "out", IR_GLOBAL_PTR);
    ir_repeat loop = ir_begin_repeat(b);
    ir_value *i = ir_carry(b, &loop, first);
    ir_store(b, element(b, out, i), ir_load(b, IR_F32, element(b, in, i)));
    ir_value *next = ir_binary(b, IR_ADD, i, step);
    ir_carry_on(b, i, next);
    ir_repeat_while(b, &loop, ir_binary(b, IR_SLT, next, limit));
    return simplified(b);
}

START_TEST(bounds_a_counter_by_its_test)
{
    ir_builder b = fixture_kernel();
    ir_kernel *kernel = copy_loop(&b, number(&b, 4), number(&b, 8), number(&b, 1000));
    ir_range range = ir_find_ranges(kernel)[find(kernel, IR_PHI, 0)->id];
    ck_assert(range.low == 4 && range.high == 999 && range.known_bits == 3 && range.residue == 4);
}
END_TEST

START_TEST(knows_that_a_counter_may_wrap)
{
    ir_builder b = fixture_kernel();
    ir_kernel *kernel = copy_loop(&b, number(&b, 4), number(&b, 8), fixture_param(&b, "n", IR_I32));
    ck_assert_int_eq(ir_find_ranges(kernel)[find(kernel, IR_PHI, 0)->id].low, INT32_MIN);
}
END_TEST

START_TEST(counts_the_trips_of_a_grid_stride)
{
    static const int limits[] = {640, 641, 639, 1}, trips[] = {10, 0, 0, 1};
    ir_builder b = fixture_kernel();
    ir_value *first = local_id(&b, 64);
    ir_kernel *kernel = copy_loop(&b, first, number(&b, 64), number(&b, limits[_i]));
    ir_loop_forest forest = ir_find_loops(kernel);
    ir_counter counter = {.trips = 1};
    ck_assert(!forest.loops.count || ir_find_counter(&forest, ir_find_ranges(kernel), forest.loops.items[0], &counter));
    ck_assert_uint_eq(counter.trips, trips[_i]);
}
END_TEST

START_TEST(unrolls_a_short_loop_away)
{
    ir_builder b = fixture_kernel();
    ir_kernel *kernel = copy_loop(&b, number(&b, 0), number(&b, 1), number(&b, 5));
    FIXTURE_TRY(ir_unroll_loops(kernel); ir_verify(kernel); ir_simplify(kernel));
    ck_assert_uint_eq(kernel->blocks.count, 1);
    ck_assert_uint_eq(fixture_count(kernel, IR_STORE), 5);
}
END_TEST

START_TEST(issues_only_invariant_loads_early)
{
    ir_builder b = fixture_kernel();
    ir_value *step = fixture_param(&b, "step", IR_I32), *limit = fixture_param(&b, "n", IR_I32);
    ir_kernel *kernel = copy_loop(&b, number(&b, 0), step, limit);
    kernel->params.items[2].is_restrict = _i;
    FIXTURE_TRY(ir_mark_invariant_loads(kernel); ir_unroll_loops(kernel); ir_simplify(kernel);
                ir_issue_loads_early(kernel); ir_verify(kernel));
    const ir_value *first_store = find(kernel, IR_STORE, 0);
    unsigned loads_before = 0;
    for (const ir_value *value = first_store; value; value = value->previous)
        loads_before += value->op == IR_LOAD;
    ck_assert_uint_eq(loads_before, _i ? 16 : 1);
}
END_TEST

START_TEST(splits_an_offset_only_if_the_index_cannot_wrap)
{
    ir_builder b = fixture_kernel();
    ir_value *out = fixture_param(&b, "out", IR_GLOBAL_PTR), *i = fixture_param(&b, "i", IR_I32);
    ir_value *next = ir_binary_constant(&b, IR_ADD, i, 1);
    next->flags = _i ? IR_NO_SIGNED_WRAP : 0;
    ir_store(&b, element(&b, out, i), i);
    ir_store(&b, element(&b, out, next), i);
    ir_kernel *kernel = fixture_finish(&b);
    FIXTURE_TRY(ir_split_offsets(kernel); ir_simplify(kernel); ir_verify(kernel));
    const ir_value *first = find(kernel, IR_STORE, 0)->operands[0], *second = find(kernel, IR_STORE, 1)->operands[0];
    ck_assert_int_eq(second->operands[0] == first && ir_is_constant(second->operands[1], 4), _i);
}
END_TEST

static void expect_same_division(ir_op op, ir_type type, uint64_t dividend, uint64_t divisor, bool is_natural)
{
    ir_builder b = fixture_kernel();
    ir_value *x = fixture_param(&b, "x", type), *out = fixture_param(&b, "out", IR_GLOBAL_PTR);
    uint64_t mask = ir_type_mask(type) >> is_natural;
    ir_store(&b, out, ir_binary_constant(&b, op, ir_binary_constant(&b, IR_AND, x, mask), divisor));
    ir_store(&b, out, ir_binary_constant(&b, op, ir_constant(b.kernel, type, dividend & mask), divisor));
    ir_kernel *kernel = fixture_finish(&b), *folded = ir_clone_kernel(&fixture_context, kernel);
    FIXTURE_TRY(ir_fold(folded); ir_cheapen_divisions(kernel));
    ck_assert_uint_eq(fixture_count(kernel, op), 0);
    FIXTURE_TRY(ir_replace(x, ir_constant(kernel, type, dividend)); ir_tidy(kernel); ir_simplify(kernel));
    ck_assert_uint_eq(find(kernel, IR_STORE, 0)->operands[1]->bits, find(folded, IR_STORE, 1)->operands[1]->bits);
}

START_TEST(divides_by_constants_exactly)
{
    static const ir_op ops[] = {IR_UDIV, IR_SDIV, IR_UREM, IR_SREM};
    ir_type type = IR_I8 + _i / COUNT_OF(ops);
    uint64_t top = ir_type_mask(type) / 2 + 1;
    const uint64_t divisors[] = {2, 3, 7, 10, 64, 125, top / 3, top - 1, top, top + 1, -7, -2};
    for (size_t d = 0; d < COUNT_OF(divisors); d++) {
        uint64_t y = divisors[d] & ir_type_mask(type), last = ir_type_mask(type) / y * y;
        const uint64_t dividends[] = {0, y - 1, y, (top - 1) / y * y - 1, top - 1, top, last - 1, last, -y, -1};
        for (size_t i = 0; i < 2 * COUNT_OF(dividends); i++)
            expect_same_division(ops[_i % COUNT_OF(ops)], type, dividends[i / 2], y, i % 2);
    }
}
END_TEST

START_TEST(keeps_totals_in_registers_only_if_they_are_distinct)
{
    ir_builder b = fixture_kernel();
    ir_value *totals[] = {fixture_param(&b, "a", IR_GLOBAL_PTR), fixture_param(&b, "b", IR_GLOBAL_PTR)};
    b.kernel->params.items[0].is_restrict = _i;
    for (unsigned i = 0; i < 6; i++)
        ir_store(&b, totals[i % 2], ir_binary_constant(&b, IR_ADD, ir_load(&b, IR_I32, totals[i % 2]), 1));
    ir_kernel *kernel = fixture_finish(&b);
    FIXTURE_TRY(ir_remove_repeated_accesses(kernel); ir_verify(kernel));
    ck_assert_uint_eq(fixture_count(kernel, IR_LOAD), _i ? 2 : 6);
    ck_assert_uint_eq(fixture_count(kernel, IR_STORE), _i ? 2 : 6);
}
END_TEST

SUITE(optimise)
{
    tcase_add_loop_test(tests, divides_by_constants_exactly, 0, 16);
    tcase_add_loop_test(tests, keeps_totals_in_registers_only_if_they_are_distinct, 0, 2);
    tcase_add_loop_test(tests, folds_constants, 0, COUNT_OF(sums));
    tcase_add_loop_test(tests, drops_a_guard_only_if_it_cannot_fail, 0, 2);
    tcase_add_test(tests, bounds_a_counter_by_its_test);
    tcase_add_test(tests, knows_that_a_counter_may_wrap);
    tcase_add_loop_test(tests, counts_the_trips_of_a_grid_stride, 0, 4);
    tcase_add_test(tests, unrolls_a_short_loop_away);
    tcase_add_loop_test(tests, issues_only_invariant_loads_early, 0, 2);
    tcase_add_loop_test(tests, splits_an_offset_only_if_the_index_cannot_wrap, 0, 2);
}
