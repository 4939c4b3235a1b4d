/* Straightens control flow: decided branches, phis with one value, and chains of blocks. */
#include "spirv/ir/build.h"
#include "spirv/optimise/optimise.h"

static ir_value *sole_value(ir_value *phi)
{
    ir_value *sole = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        ir_value *operand = phi->operands[i];
        if (operand == phi || operand == sole)
            continue;
        if (sole)
            return NULL;
        sole = operand;
    }
    return sole;
}

static ir_value *settle(ir_builder *b, ir_value *instruction, void *user)
{
    (void)user;
    if (instruction->op == IR_PHI)
        return sole_value(instruction);
    if (instruction->op != IR_BRANCH)
        return NULL;
    ir_value *condition = instruction->operands[0];
    ir_block **successors = b->block->successors;
    if (condition->op == IR_CONSTANT)
        ir_jump(b, successors[!condition->bits]);
    else if (condition->op == IR_XOR && ir_is_constant(condition->operands[1], true))
        ir_branch(b, condition->operands[0], successors[1], successors[0]);
    else
        return NULL;
    return instruction;
}

static void absorb_successor(ir_kernel *kernel, ir_block *block)
{
    ir_block *next = block->successors[0];
    ir_remove(block->last);
    ir_builder b = ir_at_end(kernel, block);
    IR_EACH_INSTRUCTION (instruction, next) {
        if (instruction->op == IR_PHI) {
            ir_replace(instruction, instruction->operands[0]);
        } else {
            ir_remove(instruction);
            ir_insert(&b, instruction);
        }
    }
    for (unsigned i = 0; i < 2; i++) {
        block->successors[i] = next->successors[i];
        if (next->successors[i])
            ir_rename_predecessor(next->successors[i], next, block);
    }
}

static bool merge_chains(ir_kernel *kernel)
{
    bool changed = false;
    IR_EACH_BLOCK (block, kernel)
        while (block->last && block->last->op == IR_JUMP && block->successors[0]->predecessors.count == 1) {
            absorb_successor(kernel, block);
            changed = true;
        }
    if (changed)
        ir_tidy(kernel);
    return changed;
}

bool ir_simplify_flow(ir_kernel *kernel)
{
    bool changed = ir_rewrite(kernel, settle, NULL);
    return merge_chains(kernel) || changed;
}
