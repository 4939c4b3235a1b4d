/* The part of build.h that makes and cuts control flow. */
#include "spirv/ir/build.h"

static void terminate(ir_builder *b, ir_op op, ir_value *condition, ir_block *first, ir_block *second)
{
    if (b->block->last && ir_has(b->block->last, IR_IS_TERMINATOR))
        ir_remove(b->block->last);
    b->before = NULL;
    b->before = ir_build_array(b, op, IR_VOID, condition != NULL, &condition);
    b->block->successors[0] = first;
    b->block->successors[1] = second;
}

void ir_jump(ir_builder *b, ir_block *target)
{
    terminate(b, IR_JUMP, NULL, target, NULL);
}

void ir_branch(ir_builder *b, ir_value *condition, ir_block *if_true, ir_block *if_false)
{
    terminate(b, IR_BRANCH, condition, if_true, if_false);
}

void ir_return(ir_builder *b)
{
    terminate(b, IR_RETURN, NULL, NULL, NULL);
}

void ir_rename_predecessor(ir_block *block, const ir_block *old, ir_block *from)
{
    IR_EACH_PHI (phi, block)
        for (uint32_t i = 0; i < phi->operand_count; i++)
            if (phi->incoming[i] == old)
                phi->incoming[i] = from;
}

ir_block *ir_split_block(ir_builder *b)
{
    ir_block *head = b->block, *rest = ir_add_block(b->kernel);
    if (b->before) {
        rest->first = b->before;
        rest->last = head->last;
        head->last = b->before->previous;
        *(head->last ? &head->last->next : &head->first) = NULL;
        rest->first->previous = NULL;
        for (ir_value *moved = rest->first; moved; moved = moved->next)
            moved->block = rest;
    }
    for (unsigned i = 0; i < 2; i++) {
        rest->successors[i] = head->successors[i];
        head->successors[i] = NULL;
        if (rest->successors[i])
            ir_rename_predecessor(rest->successors[i], head, rest);
    }
    b->before = NULL;
    return rest;
}

ir_block *ir_split_edge(ir_kernel *kernel, ir_block *from, ir_block *to)
{
    ir_builder b = ir_at_end(kernel, ir_add_block(kernel));
    b.location = from->last->location;
    ir_jump(&b, to);
    for (unsigned i = 0; i < 2; i++)
        if (from->successors[i] == to)
            from->successors[i] = b.block;
    ir_rename_predecessor(to, from, b.block);
    return b.block;
}

static void move_to_start(ir_builder *b, ir_block *block)
{
    b->block = block;
    b->before = ir_at_start(b->kernel, block).before;
}

static void open_block(ir_builder *b, ir_block *block)
{
    b->block = block;
    b->before = NULL;
}

ir_if ir_begin_if(ir_builder *b, ir_value *condition)
{
    ir_if test = {.head = b->block};
    test.join = ir_split_block(b);
    ir_block *then = ir_add_block(b->kernel);
    ir_branch(b, condition, then, test.join);
    open_block(b, then);
    return test;
}

/* An arm that has returned does not go on to the join. */
static ir_block *close_arm(ir_builder *b, const ir_if *test)
{
    if (!b->block->last || b->block->last->op != IR_RETURN)
        ir_jump(b, test->join);
    return b->block;
}

void ir_begin_else(ir_builder *b, ir_if *test)
{
    test->then_end = close_arm(b, test);
    test->head->successors[1] = ir_add_block(b->kernel);
    open_block(b, test->head->successors[1]);
}

void ir_end_if(ir_builder *b, ir_if *test)
{
    if (test->then_end) {
        test->else_end = close_arm(b, test);
    } else {
        test->then_end = close_arm(b, test);
        test->else_end = test->head;
    }
    move_to_start(b, test->join);
}

ir_value *ir_merge(ir_builder *b, const ir_if *test, ir_value *if_true, ir_value *if_false)
{
    ir_value *phi = ir_phi(b->kernel, test->join, if_true->type);
    ir_phi_add(b->kernel, phi, if_true, test->then_end);
    ir_phi_add(b->kernel, phi, if_false, test->else_end);
    return phi;
}

ir_repeat ir_begin_repeat(ir_builder *b)
{
    ir_repeat loop = {.entry = b->block};
    loop.exit = ir_split_block(b);
    loop.header = ir_add_block(b->kernel);
    ir_jump(b, loop.header);
    open_block(b, loop.header);
    return loop;
}

ir_value *ir_carry(ir_builder *b, const ir_repeat *loop, ir_value *initial)
{
    ir_value *phi = ir_phi(b->kernel, loop->header, initial->type);
    ir_phi_add(b->kernel, phi, initial, loop->entry);
    return phi;
}

void ir_carry_on(ir_builder *b, ir_value *carried, ir_value *next)
{
    ir_phi_add(b->kernel, carried, next, b->block);
}

void ir_repeat_while(ir_builder *b, const ir_repeat *loop, ir_value *condition)
{
    ir_branch(b, condition, loop->header, loop->exit);
    move_to_start(b, loop->exit);
}
