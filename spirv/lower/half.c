/* Half precision is computed in single precision. That has more than twice its digits, so rounding twice gives the
   same as rounding once for + - * / and the square root. */
#include "spirv/ir/build.h"
#include "spirv/lower/passes.h"

static ir_value *convert(ir_builder *b, ir_value *x, ir_type type)
{
    return ir_build(b, IR_FCONVERT, type, x);
}

static bool computes_with_half(const ir_value *value)
{
    const char *signature = ir_ops[value->op].signature;
    bool takes_half = value->operand_count && value->operands[0]->type == IR_F16;
    if (value->op == IR_FCONVERT)
        return takes_half && value->type == IR_F64;
    return (value->type == IR_F16 && signature[0] == 'f') ||
           (takes_half && (signature[2] == 'F' || signature[2] == 'f'));
}

static ir_value *widen(ir_builder *b, ir_value *instruction, void *user)
{
    (void)user;
    if (!computes_with_half(instruction))
        return NULL;
    if (instruction->op == IR_NEXTAFTER)
        ir_fail_at(b->kernel->context, IR_UNSUPPORTED, instruction->location, "nextafter does not take half precision");

    ir_value *operands[3];
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        operands[i] = instruction->operands[i];
        if (operands[i]->type == IR_F16)
            operands[i] = convert(b, operands[i], IR_F32);
    }
    ir_type type = instruction->type == IR_F16 ? IR_F32 : instruction->type;
    ir_value *wide = ir_build_array(b, instruction->op, type, instruction->operand_count, operands);
    wide->flags = instruction->flags;
    return instruction->type == IR_F16 ? convert(b, wide, IR_F16) : wide;
}

bool ir_lower_half(const ir_lowering *lowering)
{
    return ir_rewrite(lowering->kernel, widen, NULL);
}
