/* Arithmetic on floats and its comparisons. */
#include "tools/import/translator.h"

static bool allows(LLVMValueRef value, LLVMFastMathFlags flags)
{
    return LLVMCanValueUseFastMathFlags(value) && (LLVMGetFastMathFlags(value) & flags) == flags;
}

/* CUDA's fast maths approximates, but isnan and isinf still work. */
static bool is_fast(const translator *t, LLVMValueRef value)
{
    return allows(value, LLVMFastMathApproxFunc | (t->is_cuda ? 0 : LLVMFastMathNoNaNs | LLVMFastMathNoInfs));
}

ir_value *float_operation(translator *t, LLVMValueRef source, ir_op op, uint32_t count, ir_value *const operands[])
{
    ir_value *result = ir_build_array(&t->b, op, operands[0]->type, count, operands);
    if (is_fast(t, source))
        result->flags |= IR_FAST_MATH;
    return result;
}

static bool is_fusable_sum(LLVMValueRef value)
{
    return (opcode_of(value) == LLVMFAdd || opcode_of(value) == LLVMFSub) && allows(value, LLVMFastMathAllowContract);
}

/* Fusing pays only if it leaves the product itself unused. */
static bool is_fusable_product(LLVMValueRef value)
{
    if (opcode_of(value) != LLVMFMul || !allows(value, LLVMFastMathAllowContract))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (!is_fusable_sum(LLVMGetUser(use)))
            return false;
    return true;
}

static ir_value *fuse(translator *t, LLVMValueRef sum)
{
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef product = LLVMGetOperand(sum, side);
        if (!is_fusable_product(product))
            continue;
        ir_value *operands[] = {scalar_operand(t, product, 0), scalar_operand(t, product, 1),
                                scalar_operand(t, sum, !side)};
        if (opcode_of(sum) == LLVMFSub) {
            ir_value **subtracted = &operands[side ? 0 : 2];
            *subtracted = ir_unary(&t->b, IR_FNEG, *subtracted);
        }
        return float_operation(t, sum, IR_MULADD, 3, operands);
    }
    return NULL;
}

pieces translate_float_arithmetic(translator *t, LLVMValueRef value, ir_op op)
{
    ir_value *fused = is_fusable_sum(value) ? fuse(t, value) : NULL;
    if (fused)
        return one_piece(t, fused);
    uint32_t count = LLVMGetNumOperands(value);
    ir_value *operands[] = {scalar_operand(t, value, 0), scalar_operand(t, value, count - 1)};
    if (op == IR_FDIV && operands[1]->op == IR_SQRT && is_fast(t, value)) {
        op = IR_FMUL;
        operands[1] = float_operation(t, value, IR_RSQRT, 1, operands[1]->operands);
    }
    return one_piece(t, float_operation(t, value, op, count, operands));
}

static ir_value *compare(ir_builder *b, LLVMRealPredicate predicate, ir_value *x, ir_value *y)
{
    switch (predicate) {
    case LLVMRealPredicateFalse:
        return ir_constant(b->kernel, IR_I1, 0);
    case LLVMRealOEQ:
        return ir_binary(b, IR_FEQ, x, y);
    case LLVMRealUNE:
        return ir_binary(b, IR_FNE, x, y);
    case LLVMRealOLT:
        return ir_binary(b, IR_FLT, x, y);
    case LLVMRealOLE:
        return ir_binary(b, IR_FLE, x, y);
    case LLVMRealOGT:
        return ir_binary(b, IR_FLT, y, x);
    case LLVMRealOGE:
        return ir_binary(b, IR_FLE, y, x);
    case LLVMRealUNO:
        return ir_binary(b, IR_FUNORDERED, x, y);
    case LLVMRealONE: {
        ir_value *is_less = ir_binary(b, IR_FLT, x, y);
        return ir_binary(b, IR_OR, is_less, ir_binary(b, IR_FLT, y, x));
    }
    default:
        /* A predicate is a set of the four outcomes, so the rest are complements of those above. */
        return ir_not(b, compare(b, predicate ^ LLVMRealPredicateTrue, x, y));
    }
}

pieces translate_float_compare(translator *t, LLVMValueRef value, ir_op op)
{
    (void)op;
    ir_value *x = scalar_operand(t, value, 0), *y = scalar_operand(t, value, 1);
    return one_piece(t, compare(&t->b, LLVMGetFCmpPredicate(value), x, y));
}
