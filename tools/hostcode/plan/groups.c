/* A kernel that uses its groups only to work out global ids can run in rows of any length. */
#include "spirv/analysis/traits.h"
#include "spirv/ir/build.h"
#include "spirv/optimise/optimise.h"
#include "tools/hostcode/plan/plan.h"

/* Positions fit 31 bits, and so do these products, so resizing changes neither. */
static const ir_value *without_resizing(const ir_value *value)
{
    while ((value->op == IR_TRUNC || value->op == IR_ZEXT || value->op == IR_SEXT) && value->type >= IR_I32)
        value = value->operands[0];
    return value;
}

bool is_position(const ir_value *value, ir_op op, uint32_t dimension)
{
    value = without_resizing(value);
    return value->op == op && value->dimension == dimension;
}

static bool is_times_group_size(const ir_value *value, ir_op factor, uint32_t dimension)
{
    value = without_resizing(value);
    for (unsigned i = 0; i < 2 && value->op == IR_MUL; i++)
        if (is_position(value->operands[i], factor, dimension) &&
            is_position(value->operands[!i], IR_GROUP_SIZE, dimension))
            return true;
    return false;
}

static ir_value *join(ir_builder *b, ir_value *value, void *user)
{
    (void)user;
    if (value->op != IR_ADD && value->op != IR_MUL)
        return NULL;
    for (uint32_t d = 0; d < IR_DIMENSIONS; d++) {
        if (is_times_group_size(value, IR_GROUP_COUNT, d))
            return ir_resize(b, ir_position(b, IR_GLOBAL_SIZE, d), value->type, false);
        for (unsigned i = 0; i < 2 && value->op == IR_ADD; i++)
            if (is_times_group_size(value->operands[i], IR_GROUP_ID, d) &&
                is_position(value->operands[!i], IR_LOCAL_ID, d))
                return ir_resize(b, ir_position(b, IR_GLOBAL_ID, d), value->type, false);
    }
    return NULL;
}

void join_global_positions(ir_kernel *kernel)
{
    if (ir_rewrite(kernel, join, NULL))
        ir_remove_dead_code(kernel);
}

/* One group may wait for another, which it could not if they shared a wave. Waiting takes a loop. */
static bool may_wait(const ir_kernel *kernel)
{
    ir_sweep sweep = ir_find_sweep(kernel);
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (value, block) {
            if (!ir_innermost_cycle(&sweep, block))
                break;
            for (uint32_t i = 0; i < value->operand_count; i++) {
                const ir_value *operand = value->operands[i];
                if (ir_has(operand, IR_IS_ATOMIC) || (operand->flags & IR_VOLATILE))
                    return true;
            }
        }
    return false;
}

bool ignores_groups(const ir_kernel *kernel)
{
    return !ir_find_traits(kernel).uses_groups && !may_wait(kernel);
}
