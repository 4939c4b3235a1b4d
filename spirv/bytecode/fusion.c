/* Two operations as one instruction. Storing a vector costs more than computing it, so this saves nearly half. The
   first has been emitted already, and is removed with whatever else goes unused. */
#include "spirv/bytecode/emitter.h"

#define IS_OP(NAME, op) || op == IR_##NAME

void bc_count_uses(bc_emitter *e)
{
    IR_EACH_BLOCK (block, e->kernel)
        IR_EACH_INSTRUCTION (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++)
                e->homes[value->operands[i]->id].uses++;
}

static bool pairs(const ir_value *value)
{
    if (value->type == IR_I32)
        return false BC_PAIRED_INTEGER_OPS(IS_OP, value->op);
    return false BC_PAIRED_FLOAT_OPS(IS_OP, value->op);
}

static bool can_absorb(const bc_emitter *e, const ir_value *user, const ir_value *operand)
{
    const bc_home *home = &e->homes[operand->id];
    return operand->block == user->block && home->uses == 1 && !home->scalar && !home->is_set_up && !home->is_fused;
}

static void add_fused(bc_emitter *e, const ir_value *value, bc_kind kind, uint8_t variant, ir_value *const operands[3])
{
    bc_opcode opcode = {kind, value->op, value->type, variant};
    bc_instruction *instruction = bc_add(e, opcode, bc_define(e, value), value);
    for (unsigned i = 0; i < 3; i++)
        instruction->operands[i].offset = bc_vector_of(e, operands[i]);
    e->homes[value->id].is_fused = true;
}

static bool emit_pair(bc_emitter *e, const ir_value *value)
{
    for (unsigned i = 0; i < (ir_has(value, IR_COMMUTES) ? 2U : 1U); i++) {
        const ir_value *first = value->operands[i];
        if (pairs(first) && can_absorb(e, value, first)) {
            add_fused(e, value, BC_PAIR, first->op,
                      (ir_value *[]){first->operands[0], first->operands[1], value->operands[1 - i]});
            return true;
        }
    }
    return false;
}

static bool emit_negated(bc_emitter *e, const ir_value *value)
{
    ir_value *operands[] = {value->operands[0], value->operands[1], value->operands[2]};
    for (unsigned i = 0; i < COUNT_OF(operands); i++)
        if (operands[i]->op == IR_FNEG && can_absorb(e, value, operands[i])) {
            operands[i] = operands[i]->operands[0];
            add_fused(e, value, BC_NEGATED, i, operands);
            return true;
        }
    return false;
}

bool bc_emit_fused(bc_emitter *e, const ir_value *value)
{
    if (e->uniformity.shapes[value->id].spread == IR_UNIFORM)
        return false;
    return value->op == IR_MULADD ? emit_negated(e, value) : pairs(value) && emit_pair(e, value);
}
