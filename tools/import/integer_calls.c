/* LLVM's intrinsics on integers, at any width. */
#include "tools/import/callees.h"

static bool is_native(integer x)
{
    return x.bits > 1 && ir_integer_type(x.bits) != IR_VOID;
}

static ir_value *is_negative(ir_builder *b, integer x)
{
    return integer_compare(b, IR_SLT, x, integer_constant(b, x.bits, 0));
}

static pieces binary(translator *t, LLVMValueRef call, const callee *called)
{
    integer x = integer_operand(t, call, 0), y = integer_operand(t, call, 1);
    return integer_pieces(integer_binary(&t->b, called->op, x, y));
}

static pieces absolute(translator *t, LLVMValueRef call, const callee *called)
{
    integer x = integer_operand(t, call, 0);
    if (is_native(x))
        return one_piece(t, ir_unary(&t->b, called->op, x.limbs[0]));
    integer negated = integer_binary(&t->b, IR_SUB, integer_constant(&t->b, x.bits, 0), x);
    return integer_pieces(integer_select(&t->b, is_negative(&t->b, x), negated, x));
}

static pieces three_way_compare(translator *t, LLVMValueRef call, const callee *called)
{
    ir_builder *b = &t->b;
    integer x = integer_operand(t, call, 0), y = integer_operand(t, call, 1);
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(call));
    integer above = integer_resize(b, integer_from(b, integer_compare(b, called->op, y, x)), bits, false);
    integer below = integer_resize(b, integer_from(b, integer_compare(b, called->op, x, y)), bits, false);
    return integer_pieces(integer_binary(b, IR_SUB, above, below));
}

/* ---- bits ---- */

static pieces count_bits(translator *t, LLVMValueRef call, const callee *called)
{
    ir_builder *b = &t->b;
    ir_op op = called->op;
    integer x = integer_operand(t, call, 0);
    if (is_native(x))
        return one_piece(t, ir_unary(b, op, x.limbs[0]));

    /* Zeros are counted from one end, so a limb adds the count of those beyond it only if it is all zeros. */
    unsigned count = limb_count(x.bits);
    integer whole = integer_resize(b, x, count * 64, false);
    ir_value *zero = ir_constant(t->kernel, IR_I64, 0), *total = zero;
    for (unsigned i = 0; i < count; i++) {
        ir_value *limb = whole.limbs[op == IR_CTZ ? count - 1 - i : i];
        if (op != IR_POPCOUNT)
            total = ir_select(b, ir_binary(b, IR_EQ, limb, zero), total, zero);
        total = ir_binary(b, IR_ADD, total, ir_unary(b, op, limb));
    }
    total = op == IR_CLZ ? ir_binary_constant(b, IR_SUB, total, whole.bits - x.bits)
                         : ir_binary_constant(b, IR_UMIN, total, x.bits);
    return integer_pieces(integer_resize(b, integer_from(b, total), x.bits, false));
}

/* Reverses the order of the runs of `run` bits, by swapping halves, then quarters, and so on. */
static integer reverse(ir_builder *b, integer x, unsigned run)
{
    unsigned count = limb_count(x.bits), limb_bits = ir_type_bits(limb_type(x.bits));
    integer result = integer_new(b, count * limb_bits);
    for (unsigned i = 0; i < count; i++) {
        ir_value *limb = x.limbs[count - 1 - i];
        for (unsigned step = limb_bits / 2; step >= run; step /= 2) {
            uint64_t low_runs = UINT64_MAX / ((UINT64_C(1) << step) + 1);
            ir_value *up = ir_binary_constant(b, IR_SHL, ir_binary_constant(b, IR_AND, limb, low_runs), step);
            ir_value *down = ir_binary_constant(b, IR_AND, ir_binary_constant(b, IR_LSHR, limb, step), low_runs);
            limb = ir_binary(b, IR_OR, up, down);
        }
        result.limbs[i] = limb;
    }
    return integer_resize(b, integer_with_constant(b, IR_LSHR, result, result.bits - x.bits), x.bits, false);
}

static pieces reverse_bytes(translator *t, LLVMValueRef call, const callee *called)
{
    (void)called;
    return integer_pieces(reverse(&t->b, integer_operand(t, call, 0), 8));
}

static pieces reverse_bits(translator *t, LLVMValueRef call, const callee *called)
{
    (void)called;
    return integer_pieces(reverse(&t->b, integer_operand(t, call, 0), 1));
}

/* One operand shifts along, and the other supplies the bits that come in. */
static pieces funnel_shift(translator *t, LLVMValueRef call, const callee *called)
{
    ir_builder *b = &t->b;
    ir_op along = called->op, against = along == IR_SHL ? IR_LSHR : IR_SHL;
    integer kept = integer_operand(t, call, along != IR_SHL), supply = integer_operand(t, call, along == IR_SHL);
    integer amount = integer_operand(t, call, 2);
    unsigned bits = kept.bits;
    if (amount.limbs[0]->op == IR_CONSTANT && amount.limbs[0]->bits % bits) {
        int64_t distance = (int64_t)(amount.limbs[0]->bits % bits);
        amount = integer_constant(b, bits, distance);
        supply = integer_with_constant(b, against, supply, bits - distance);
    } else {
        /* Two steps, as a shift by the whole width is unspecified. */
        amount = bits & (bits - 1) ? integer_with_constant(b, IR_UREM, amount, bits)
                                   : integer_with_constant(b, IR_AND, amount, bits - 1);
        integer rest = integer_binary(b, IR_SUB, integer_constant(b, bits, bits - 1), amount);
        supply = integer_binary(b, against, integer_with_constant(b, against, supply, 1), rest);
    }
    return integer_pieces(integer_binary(b, IR_OR, integer_binary(b, along, kept, amount), supply));
}

/* ---- overflow; `combine` is the comparison, signed or not ---- */

static ir_value *product_overflows(ir_builder *b, integer x, integer y, integer product, bool is_signed)
{
    if (is_native(x)) {
        ir_value *high = ir_binary(b, is_signed ? IR_SMULH : IR_UMULH, x.limbs[0], y.limbs[0]);
        if (!is_signed)
            return ir_binary_constant(b, IR_NE, high, 0);
        return ir_binary(b, IR_NE, high, ir_binary_constant(b, IR_ASHR, product.limbs[0], x.bits - 1));
    }
    unsigned bits = x.bits * 2;
    x = integer_resize(b, x, bits, is_signed);
    y = integer_resize(b, y, bits, is_signed);
    product = integer_resize(b, product, bits, is_signed);
    return integer_compare(b, IR_NE, integer_binary(b, IR_MUL, x, y), product);
}

static ir_value *overflows(ir_builder *b, const callee *called, integer x, integer y, integer result)
{
    bool is_signed = called->combine == IR_SLT;
    if (called->op == IR_MUL)
        return product_overflows(b, x, y, result, is_signed);
    ir_value *goes_against = called->op == IR_ADD ? integer_compare(b, called->combine, result, x)
                                                  : integer_compare(b, called->combine, x, result);
    return is_signed ? ir_binary(b, IR_XOR, goes_against, is_negative(b, y)) : goes_against;
}

static pieces with_overflow(translator *t, LLVMValueRef call, const callee *called)
{
    integer x = integer_operand(t, call, 0), y = integer_operand(t, call, 1);
    integer result = integer_binary(&t->b, called->op, x, y);
    return joined(t, integer_pieces(result), one_piece(t, overflows(&t->b, called, x, y, result)));
}

static pieces saturate(translator *t, LLVMValueRef call, const callee *called)
{
    ir_builder *b = &t->b;
    integer x = integer_operand(t, call, 0), y = integer_operand(t, call, 1);
    integer result = integer_binary(b, called->op, x, y);
    integer limit = integer_constant(b, x.bits, called->op == IR_ADD ? -1 : 0);
    if (called->combine == IR_SLT) {
        integer most = integer_with_constant(b, IR_LSHR, integer_constant(b, x.bits, -1), 1);
        limit = integer_binary(b, IR_XOR, integer_with_constant(b, IR_ASHR, x, x.bits - 1), most);
    }
    return integer_pieces(integer_select(b, overflows(b, called, x, y, result), limit, result));
}

const callee integer_callees[] = {
    {.name = "abs", absolute, IR_ABS, .nature = COMPUTES},
    {.name = "labs", absolute, IR_ABS, .nature = COMPUTES},
    {.name = "llabs", absolute, IR_ABS, .nature = COMPUTES},
    {.name = "imaxabs", absolute, IR_ABS, .nature = COMPUTES},
    {.name = "llvm.abs", absolute, IR_ABS},
    {.name = "llvm.smin", binary, IR_SMIN},
    {.name = "llvm.smax", binary, IR_SMAX},
    {.name = "llvm.umin", binary, IR_UMIN},
    {.name = "llvm.umax", binary, IR_UMAX},
    {.name = "llvm.scmp", three_way_compare, IR_SLT},
    {.name = "llvm.ucmp", three_way_compare, IR_ULT},
    {.name = "llvm.ctpop", count_bits, IR_POPCOUNT},
    {.name = "llvm.ctlz", count_bits, IR_CLZ},
    {.name = "llvm.cttz", count_bits, IR_CTZ},
    {.name = "llvm.bswap", reverse_bytes},
    {.name = "llvm.bitreverse", reverse_bits},
    {.name = "llvm.fshl", funnel_shift, IR_SHL},
    {.name = "llvm.fshr", funnel_shift, IR_LSHR},
    {.name = "llvm.sadd.with.overflow", with_overflow, IR_ADD, IR_SLT},
    {.name = "llvm.uadd.with.overflow", with_overflow, IR_ADD, IR_ULT},
    {.name = "llvm.ssub.with.overflow", with_overflow, IR_SUB, IR_SLT},
    {.name = "llvm.usub.with.overflow", with_overflow, IR_SUB, IR_ULT},
    {.name = "llvm.smul.with.overflow", with_overflow, IR_MUL, IR_SLT},
    {.name = "llvm.umul.with.overflow", with_overflow, IR_MUL, IR_ULT},
    {.name = "llvm.sadd.sat", saturate, IR_ADD, IR_SLT},
    {.name = "llvm.uadd.sat", saturate, IR_ADD, IR_ULT},
    {.name = "llvm.ssub.sat", saturate, IR_SUB, IR_SLT},
    {.name = "llvm.usub.sat", saturate, IR_SUB, IR_ULT},
    {0},
};
