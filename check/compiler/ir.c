/* Building, tidying, cloning, printing and verifying. */
#include "check/compiler/fixture.h"
#include "spirv/analysis/loops.h"

#include <string.h>

/* for (i = 0; i + 1 < n; i++) *out = i is odd ? i : 7; */
static ir_kernel *loop_with_choice(void)
{
    ir_builder b = fixture_kernel();
    ir_value *out = fixture_param(&b, "out", IR_GLOBAL_PTR), *n = fixture_param(&b, "n", IR_I32);
    ir_repeat loop = ir_begin_repeat(&b);
    ir_value *i = ir_carry(&b, &loop, ir_constant(b.kernel, IR_I32, 0));
    ir_if odd = ir_begin_if(&b, ir_resize(&b, i, IR_I1, false));
    ir_end_if(&b, &odd);
    ir_store(&b, out, ir_merge(&b, &odd, i, ir_constant(b.kernel, IR_I32, 7)));
    ir_value *next = ir_binary_constant(&b, IR_ADD, i, 1);
    ir_carry_on(&b, i, next);
    ir_repeat_while(&b, &loop, ir_binary(&b, IR_SLT, next, n));
    return fixture_finish(&b);
}

START_TEST(prints_structured_flow)
{
    ck_assert_str_eq(fixture_text(loop_with_choice()), "kernel test(global $out, i32 $n)\n"
                                                       "b0:\n"
                                                       "    jump b1\n"
                                                       "b1:\n"
                                                       "    %1 = i32 phi b0: 0, b3: %7\n"
                                                       "    %2 = i1 trunc %1\n"
                                                       "    branch %2, b2, b3\n"
                                                       "b2:\n"
                                                       "    jump b3\n"
                                                       "b3:\n"
                                                       "    %5 = i32 phi b2: %1, b1: 7\n"
                                                       "    store $out, %5, align 4\n"
                                                       "    %7 = i32 add %1, 1\n"
                                                       "    %8 = i1 slt %7, $n\n"
                                                       "    branch %8, b1, b4\n"
                                                       "b4:\n"
                                                       "    return\n");
}
END_TEST

START_TEST(finds_dominators_and_loops)
{
    ir_kernel *kernel = loop_with_choice();
    ir_block **blocks = kernel->blocks.items;
    ck_assert_ptr_eq(blocks[3]->dominator, blocks[1]);
    ck_assert(ir_dominates(blocks[1], blocks[4]) && !ir_dominates(blocks[2], blocks[3]));
    ir_loop_forest forest = ir_find_loops(kernel);
    ck_assert_uint_eq(forest.loops.count, 1);
    ck_assert_uint_eq(forest.loops.items[0]->blocks.count, 3);
    ck_assert(!forest.is_irreducible && !ir_loop_contains(&forest, forest.loops.items[0], blocks[4]));
}
END_TEST

START_TEST(notices_a_cycle_with_two_entries)
{
    ir_builder b = fixture_kernel();
    ir_value *choice = ir_resize(&b, fixture_param(&b, "n", IR_I32), IR_I1, false);
    ir_block *left = ir_add_block(b.kernel), *right = ir_add_block(b.kernel), *end = ir_add_block(b.kernel);
    ir_branch(&b, choice, left, right);
    b = ir_at_end(b.kernel, left);
    ir_jump(&b, right);
    b = ir_at_end(b.kernel, right);
    ir_branch(&b, choice, left, end);
    b = ir_at_end(b.kernel, end);
    ir_loop_forest forest = ir_find_loops(fixture_finish(&b));
    ck_assert(forest.is_irreducible);
    ck_assert_uint_eq(forest.loops.count, 0);
}
END_TEST

START_TEST(a_clone_is_equal_and_apart)
{
    ir_kernel *kernel = loop_with_choice(), *clone = ir_clone_kernel(&fixture_context, kernel);
    const char *before = fixture_text(kernel);
    FIXTURE_TRY(ir_verify(clone));
    ck_assert_str_eq(fixture_text(clone), before);
    ir_replace(ir_param_value(clone, 1), ir_constant(clone, IR_I32, 99));
    ir_tidy(clone);
    ck_assert_ptr_nonnull(strstr(fixture_text(clone), "slt %7, 99"));
    ck_assert_str_eq(fixture_text(kernel), before);
}
END_TEST

static void verify(void *kernel)
{
    ir_tidy(kernel);
    ir_verify(kernel);
}

static void expect_complaint(ir_kernel *kernel, const char *words)
{
    ck_assert_int_eq(ir_try(&fixture_context, verify, kernel), IR_INVALID);
    ck_assert_msg(strstr(fixture_context.message, words), "%s", fixture_context.message);
}

START_TEST(the_verifier_names_each_fault)
{
    ir_kernel *kernel = loop_with_choice();
    ir_value *compare = kernel->blocks.items[3]->last->previous;
    compare->location = (ir_location){"a.c", 12, 3};
    compare->operands[1] = ir_constant(kernel, IR_I64, 1);
    expect_complaint(kernel, "a.c:12:3: kernel test is malformed at %8 (i1 slt) in b3: an operand has the wrong type");

    kernel = loop_with_choice();
    kernel->blocks.items[1]->last->operands[0] = kernel->blocks.items[3]->last->previous;
    expect_complaint(kernel, "not defined on every path");

    kernel = loop_with_choice();
    kernel->blocks.items[3]->first->operand_count = 1;
    expect_complaint(kernel, "one operand for each predecessor");

    kernel = loop_with_choice();
    ir_remove(kernel->blocks.items[3]->last);
    expect_complaint(kernel, "terminator");
}
END_TEST

static void allocate_too_much(void *user)
{
    ir_allocate(user, SIZE_MAX / 2, 8);
}

START_TEST(running_out_of_memory_is_a_failure)
{
    ck_assert_int_eq(ir_try(&fixture_context, allocate_too_much, &fixture_context), IR_NO_MEMORY);
}
END_TEST

SUITE(ir)
{
    tcase_add_test(tests, prints_structured_flow);
    tcase_add_test(tests, finds_dominators_and_loops);
    tcase_add_test(tests, notices_a_cycle_with_two_entries);
    tcase_add_test(tests, a_clone_is_equal_and_apart);
    tcase_add_test(tests, the_verifier_names_each_fault);
    tcase_add_test(tests, running_out_of_memory_is_a_failure);
}
