/* Constants and algebraic identities, one instruction at a time. */
#include "spirv/ir/build.h"
#include "spirv/optimise/evaluate.h"
#include "spirv/optimise/optimise.h"

static bool is_constant(const ir_value *value)
{
    return value->op == IR_CONSTANT;
}

static ir_value *fold_constants(ir_builder *b, const ir_value *value)
{
    uint64_t operands[3], result;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (!is_constant(value->operands[i]))
            return NULL;
        operands[i] = value->operands[i]->bits;
    }
    return ir_evaluate(value, operands, &result) ? ir_constant(b->kernel, value->type, result) : NULL;
}

/* x op 0, x op 1 and x op -1. */
static ir_value *fold_identity(ir_builder *b, const ir_value *value, ir_value *x, ir_value *y)
{
    bool is_zero = y->bits == 0, is_one = y->bits == 1, is_full = ir_is_constant(y, UINT64_MAX);
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_XOR:
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_PTR_ADD:
        return is_zero ? x : NULL;
    case IR_OR:
    case IR_UMAX:
        return is_zero ? x : is_full ? y : NULL;
    case IR_AND:
    case IR_UMIN:
        return is_zero ? y : is_full ? x : NULL;
    case IR_MUL:
        return is_zero ? y : is_one ? x : NULL;
    case IR_UDIV:
    case IR_SDIV:
        return is_one ? x : NULL;
    case IR_UREM:
    case IR_SREM:
        return is_one ? ir_constant(b->kernel, value->type, 0) : NULL;
    default:
        return NULL;
    }
}

static ir_value *fold_equal_operands(ir_builder *b, const ir_value *value, ir_value *x)
{
    switch (value->op) {
    case IR_AND:
    case IR_OR:
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX:
        return x;
    case IR_SUB:
    case IR_XOR:
    case IR_NE:
    case IR_ULT:
    case IR_SLT:
        return ir_constant(b->kernel, value->type, 0);
    case IR_EQ:
    case IR_ULE:
    case IR_SLE:
        return ir_constant(b->kernel, value->type, 1);
    default:
        return NULL;
    }
}

static ir_value *fold_binary(ir_builder *b, ir_value *value)
{
    ir_value *x = value->operands[0], *y = value->operands[1];
    if (ir_has(value, IR_COMMUTES) && is_constant(x) && !is_constant(y)) {
        value->operands[0] = y;
        value->operands[1] = x;
        ir_value *folded = fold_binary(b, value);
        return folded ? folded : value;
    }
    if (x == y)
        return fold_equal_operands(b, value, x);
    return is_constant(y) ? fold_identity(b, value, x, y) : NULL;
}

static ir_value *fold_conversion(ir_builder *b, const ir_value *value, ir_value *x)
{
    ir_op op = value->op;
    bool extends = x->op == IR_ZEXT || x->op == IR_SEXT;
    if ((op == IR_TRUNC && (extends || x->op == IR_TRUNC)) || (op == IR_SEXT && extends) ||
        (op == IR_ZEXT && x->op == IR_ZEXT))
        return ir_resize(b, x->operands[0], value->type, x->op == IR_SEXT);
    bool undoes = (op == IR_BITCAST && x->op == IR_BITCAST) || (op == IR_PTR_TO_INT && x->op == IR_INT_TO_PTR) ||
                  (op == IR_SPACE_CAST && x->op == IR_SPACE_CAST);
    return undoes && x->operands[0]->type == value->type ? x->operands[0] : NULL;
}

static ir_value *fold_select(const ir_value *value)
{
    ir_value *condition = value->operands[0], *x = value->operands[1], *y = value->operands[2];
    if (is_constant(condition))
        return condition->bits ? x : y;
    return x == y ? x : NULL;
}

static ir_value *fold(ir_builder *b, ir_value *value, void *user)
{
    (void)user;
    if (!ir_has(value, IR_IS_PURE) || !value->operand_count)
        return NULL;
    ir_value *constant = fold_constants(b, value);
    if (constant)
        return constant;
    if (value->operand_count == 1)
        return fold_conversion(b, value, value->operands[0]);
    if (value->operand_count == 2)
        return fold_binary(b, value);
    return value->op == IR_SELECT ? fold_select(value) : NULL;
}

bool ir_fold(ir_kernel *kernel)
{
    return ir_rewrite(kernel, fold, NULL);
}
