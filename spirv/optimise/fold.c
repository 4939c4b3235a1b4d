/* Constants and algebraic identities, one instruction at a time. */
#include "spirv/ir/build.h"
#include "spirv/optimise/evaluate.h"
#include "spirv/optimise/optimise.h"

enum { NARROWING_STEPS = 4, CHAIN_STEPS = 32 };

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

static ir_value *constant_operand(const ir_value *value, ir_op op)
{
    return value->op == op && is_constant(value->operands[1]) ? value->operands[1] : NULL;
}

/* (x + c) + d, and likewise for products, shifts and pointers. */
static ir_value *merge_constants(ir_builder *b, const ir_value *value, const ir_value *inner, uint64_t d)
{
    if (!constant_operand(inner, value->op))
        return NULL;
    ir_type type = inner->operands[1]->type;
    uint64_t c = inner->operands[1]->bits, limit = value->op == IR_SHL ? ir_type_bits(type) : ir_type_mask(type) / 2;
    uint64_t merged = value->op == IR_MUL ? c * d : c + d;
    /* The flags carry over where the constants are too small to wrap by themselves. */
    bool is_small = c < limit && d < limit && (value->op == IR_MUL ? (unsigned __int128)c * d : merged) < limit;
    if (value->op == IR_SHL && !is_small)
        return NULL;
    ir_value *result = ir_binary_constant(b, value->op, inner->operands[0], merged);
    result->flags = is_small ? value->flags & inner->flags : 0;
    return result;
}

/* LLVM spells `(long)(int)x` as (x << 32) >> 32, and folds an index's scale into the second shift. */
static ir_value *recover_sign_extension(ir_builder *b, const ir_value *shifted, uint64_t amount)
{
    const ir_value *left = constant_operand(shifted, IR_SHL);
    if (shifted->type != IR_I64 || !left || left->bits != 32 || amount > 32)
        return NULL;
    ir_value *extended = ir_resize(b, ir_resize(b, shifted->operands[0], IR_I32, true), IR_I64, true);
    ir_value *scaled = ir_binary_constant(b, IR_SHL, extended, 32 - amount);
    scaled->flags = IR_NO_SIGNED_WRAP;
    return scaled;
}

/* Whether `term` is one of those that a chain of this operation joins. */
static bool has_term(const ir_value *chain, ir_op op, const ir_value *term, unsigned *steps)
{
    if (chain == term)
        return true;
    if (chain->op != op || !*steps)
        return false;
    --*steps;
    return has_term(chain->operands[1], op, term, steps) || has_term(chain->operands[0], op, term, steps);
}

/* Of two limits on one value, one decides whether both hold and the other whether either does. */
static ir_value *deciding_limit(const ir_value *logic, ir_value *x, ir_value *y)
{
    if (!ir_is_order(x) || !constant_operand(x, x->op) || !constant_operand(y, x->op) ||
        x->operands[0] != y->operands[0])
        return NULL;
    bool is_x_stricter = ir_as_compared(x, x->operands[1]) < ir_as_compared(y, y->operands[1]);
    return is_x_stricter == (logic->op == IR_AND) ? x : y;
}

static ir_value *fold_logic(const ir_value *logic, ir_value *x, ir_value *y)
{
    /* More than a saving: ptxas 13.0 drops `a` from some predicates of the form (a | b) | b. */
    if (has_term(x, logic->op, y, &(unsigned){CHAIN_STEPS}))
        return x;
    return has_term(y, logic->op, x, &(unsigned){CHAIN_STEPS}) ? y : deciding_limit(logic, x, y);
}

static ir_value *fold_with_constant(ir_builder *b, const ir_value *value, ir_value *x, ir_value *y)
{
    ir_value *identity = fold_identity(b, value, x, y);
    if (identity)
        return identity;
    bool is_power_of_two = __builtin_popcountll(y->bits) == 1;
    switch (value->op) {
    case IR_ADD:
    case IR_MUL:
    case IR_SHL:
    case IR_PTR_ADD:
        return merge_constants(b, value, x, y->bits);
    case IR_SUB: {
        ir_value *sum = ir_binary_constant(b, IR_ADD, x, -y->bits);
        sum->flags = y->bits == ir_type_mask(y->type) / 2 + 1 ? 0 : value->flags & IR_NO_SIGNED_WRAP;
        return sum;
    }
    case IR_XOR:
        return constant_operand(x, IR_XOR) == y ? x->operands[0] : NULL;
    case IR_ASHR:
        return recover_sign_extension(b, x, y->bits);
    case IR_UDIV:
        return is_power_of_two ? ir_binary_constant(b, IR_LSHR, x, __builtin_ctzll(y->bits)) : NULL;
    case IR_UREM:
        return is_power_of_two ? ir_binary_constant(b, IR_AND, x, y->bits - 1) : NULL;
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
    if (is_constant(y))
        return fold_with_constant(b, value, x, y);
    return value->op == IR_AND || value->op == IR_OR ? fold_logic(value, x, y) : NULL;
}

/* Whether `value` is made, in a few steps, of values no wider than `type`. */
static bool is_widened(const ir_value *value, ir_type type, unsigned steps)
{
    switch (value->op) {
    case IR_ZEXT:
    case IR_SEXT:
        return value->operands[0]->type <= type;
    case IR_SHL:
        return steps && constant_operand(value, IR_SHL) && value->operands[1]->bits < ir_type_bits(type) &&
               is_widened(value->operands[0], type, steps - 1);
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
        return steps && is_widened(value->operands[0], type, steps - 1) &&
               is_widened(value->operands[1], type, steps - 1);
    default:
        return is_constant(value);
    }
}

/* The low bits of these operations depend only on the low bits of their operands. */
static ir_value *compute_narrow(ir_builder *b, ir_value *value, ir_type type)
{
    if (is_constant(value))
        return ir_constant(b->kernel, type, value->bits);
    if (value->operand_count == 1)
        return ir_resize(b, value->operands[0], type, value->op == IR_SEXT);
    ir_value *x = compute_narrow(b, value->operands[0], type);
    return ir_binary(b, value->op, x, compute_narrow(b, value->operands[1], type));
}

static ir_value *fold_conversion(ir_builder *b, const ir_value *value, ir_value *x)
{
    ir_op op = value->op;
    bool extends = x->op == IR_ZEXT || x->op == IR_SEXT;
    if ((op == IR_TRUNC && (extends || x->op == IR_TRUNC)) || (op == IR_SEXT && extends) ||
        (op == IR_ZEXT && x->op == IR_ZEXT))
        return ir_resize(b, x->operands[0], value->type, x->op == IR_SEXT);
    if (op == IR_TRUNC && value->type == IR_I32 && is_widened(x, IR_I32, NARROWING_STEPS))
        return compute_narrow(b, x, IR_I32);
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
