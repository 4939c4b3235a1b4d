/* Arithmetic on integers of any width: odd ones work in the next wider type, and long ones limb by limb. */
#include "tools/import/integers.h"

ir_type limb_type(unsigned bits)
{
    ir_type exact = ir_integer_type(bits);
    return exact != IR_VOID ? exact : bits < 32 ? IR_I32 : IR_I64;
}

/* The IR has no arithmetic on i1. */
static ir_type working_type(unsigned bits)
{
    return bits == 1 ? IR_I32 : limb_type(bits);
}

static bool is_signed_op(ir_op op)
{
    return op == IR_SDIV || op == IR_SREM || op == IR_ASHR || op == IR_SMIN || op == IR_SMAX || op == IR_SLT ||
           op == IR_SLE;
}

static bool is_bitwise(ir_op op)
{
    return op == IR_AND || op == IR_OR || op == IR_XOR;
}

static ir_value **top_limb(integer x)
{
    return &x.limbs[limb_count(x.bits) - 1];
}

static unsigned spare_bits(unsigned bits)
{
    return limb_count(bits) * ir_type_bits(limb_type(bits)) - bits;
}

static integer clear_spare_bits(ir_builder *b, integer x)
{
    ir_value **top = top_limb(x);
    if (spare_bits(x.bits))
        *top = ir_binary_constant(b, IR_AND, *top, ir_type_mask((*top)->type) >> spare_bits(x.bits));
    return x;
}

integer integer_new(ir_builder *b, unsigned bits)
{
    return (integer){bits, IR_NEW(b->kernel->context, ir_value *, limb_count(bits))};
}

integer integer_from(ir_builder *b, ir_value *value)
{
    integer result = integer_new(b, ir_type_bits(value->type));
    result.limbs[0] = ir_reinterpret(b, value, limb_type(result.bits));
    return result;
}

integer integer_constant(ir_builder *b, unsigned bits, int64_t number)
{
    integer result = integer_new(b, bits);
    for (unsigned i = 0; i < limb_count(bits); i++) {
        uint64_t limb = i == 0 ? number : number < 0 ? -1 : 0;
        if (i + 1 == limb_count(bits))
            limb &= ir_type_mask(limb_type(bits)) >> spare_bits(bits);
        result.limbs[i] = ir_constant(b->kernel, limb_type(bits), limb);
    }
    return result;
}

integer integer_resize(ir_builder *b, integer x, unsigned bits, bool is_signed)
{
    if (bits == x.bits)
        return x;
    is_signed = is_signed && bits > x.bits;
    unsigned last = limb_count(x.bits) - 1, spare = spare_bits(x.bits);
    ir_value *top = x.limbs[last];
    if (is_signed && spare)
        top = ir_binary_constant(b, IR_ASHR, ir_binary_constant(b, IR_SHL, top, spare), spare);

    integer result = integer_new(b, bits);
    for (unsigned i = 0; i < limb_count(bits); i++)
        if (i <= last)
            result.limbs[i] = ir_resize(b, i == last ? top : x.limbs[i], limb_type(bits), is_signed);
        else if (is_signed)
            result.limbs[i] = ir_binary_constant(b, IR_ASHR, result.limbs[last], 63);
        else
            result.limbs[i] = ir_constant(b->kernel, IR_I64, 0);
    return is_signed || bits < x.bits ? clear_spare_bits(b, result) : result;
}

ir_value *integer_to(ir_builder *b, integer x, ir_type type, bool is_signed)
{
    return integer_resize(b, x, ir_type_bits(type), is_signed).limbs[0];
}

integer integer_select(ir_builder *b, ir_value *condition, integer x, integer y)
{
    integer result = integer_new(b, x.bits);
    for (unsigned i = 0; i < limb_count(x.bits); i++)
        result.limbs[i] = ir_select(b, condition, x.limbs[i], y.limbs[i]);
    return result;
}

ir_value *integer_compare(ir_builder *b, ir_op op, integer x, integer y)
{
    unsigned count = limb_count(x.bits), bits = count * ir_type_bits(working_type(x.bits));
    x = integer_resize(b, x, bits, is_signed_op(op));
    y = integer_resize(b, y, bits, is_signed_op(op));

    /* The highest limb that differs decides, and only the top one has a sign. */
    ir_op unsigned_op = op == IR_SLT ? IR_ULT : op == IR_SLE ? IR_ULE : op;
    ir_value *result = ir_binary(b, count == 1 ? op : unsigned_op, x.limbs[0], y.limbs[0]);
    for (unsigned i = 1; i < count; i++) {
        ir_value *here = ir_binary(b, i + 1 == count ? op : unsigned_op, x.limbs[i], y.limbs[i]);
        result = ir_select(b, ir_binary(b, IR_EQ, x.limbs[i], y.limbs[i]), result, here);
    }
    return result;
}

/* ---- whole limbs of 64 bits ---- */

/* Adds or subtracts `amount` at limb `place` of `total`, and carries upwards. */
static void accumulate(ir_builder *b, ir_op op, integer total, unsigned place, ir_value *amount)
{
    for (; place < limb_count(total.bits); place++) {
        ir_value *old = total.limbs[place];
        total.limbs[place] = ir_binary(b, op, old, amount);
        ir_value *carries = ir_binary(b, IR_ULT, op == IR_ADD ? total.limbs[place] : old, amount);
        amount = ir_resize(b, carries, IR_I64, false);
    }
}

static integer long_sum(ir_builder *b, ir_op op, integer x, integer y)
{
    integer total = integer_new(b, x.bits);
    for (unsigned i = 0; i < limb_count(x.bits); i++)
        total.limbs[i] = x.limbs[i];
    for (unsigned i = 0; i < limb_count(x.bits); i++)
        accumulate(b, op, total, i, y.limbs[i]);
    return total;
}

static integer long_product(ir_builder *b, integer x, integer y)
{
    integer total = integer_constant(b, x.bits, 0);
    for (unsigned i = 0; i < limb_count(x.bits); i++)
        for (unsigned j = 0; i + j < limb_count(x.bits); j++) {
            accumulate(b, IR_ADD, total, i + j, ir_binary(b, IR_MUL, x.limbs[i], y.limbs[j]));
            accumulate(b, IR_ADD, total, i + j + 1, ir_binary(b, IR_UMULH, x.limbs[i], y.limbs[j]));
        }
    return total;
}

/* The limb that a shift by `distance` limbs brings to `place`. */
static ir_value *moved_limb(ir_op op, integer x, unsigned place, unsigned distance, ir_value *fill)
{
    unsigned from = op == IR_SHL ? place - distance : place + distance;
    return from < limb_count(x.bits) ? x.limbs[from] : fill;
}

static integer long_shift(ir_builder *b, ir_op op, integer x, ir_value *amount)
{
    unsigned count = limb_count(x.bits);
    ir_value *fill =
        op == IR_ASHR ? ir_binary_constant(b, IR_ASHR, *top_limb(x), 63) : ir_constant(b->kernel, IR_I64, 0);
    for (unsigned distance = 1; distance < count; distance *= 2) {
        integer moved = integer_new(b, x.bits);
        for (unsigned i = 0; i < count; i++)
            moved.limbs[i] = moved_limb(op, x, i, distance, fill);
        ir_value *moves = ir_binary_constant(b, IR_NE, ir_binary_constant(b, IR_AND, amount, distance * 64), 0);
        x = integer_select(b, moves, moved, x);
    }

    /* The neighbour's share is shifted in two steps, as one of 64 would be unspecified. */
    ir_op along = op == IR_SHL ? IR_SHL : IR_LSHR, against = op == IR_SHL ? IR_LSHR : IR_SHL;
    ir_value *within = ir_binary_constant(b, IR_AND, amount, 63), *rest = ir_binary_constant(b, IR_XOR, within, 63);
    integer result = integer_new(b, x.bits);
    for (unsigned i = 0; i < count; i++) {
        ir_value *share = ir_binary(b, against, ir_binary_constant(b, against, moved_limb(op, x, i, 1, fill), 1), rest);
        result.limbs[i] = ir_binary(b, IR_OR, ir_binary(b, along, x.limbs[i], within), share);
    }
    return result;
}

static integer long_binary(ir_builder *b, ir_op op, integer x, integer y)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB:
        return long_sum(b, op, x, y);
    case IR_MUL:
        return long_product(b, x, y);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return long_shift(b, op, x, y.limbs[0]);
    case IR_UMIN:
    case IR_SMIN:
        return integer_select(b, integer_compare(b, op == IR_SMIN ? IR_SLT : IR_ULT, x, y), x, y);
    case IR_UMAX:
    case IR_SMAX:
        return integer_select(b, integer_compare(b, op == IR_SMAX ? IR_SLT : IR_ULT, x, y), y, x);
    default:
        ir_fail_at(b->kernel->context, IR_UNSUPPORTED, b->location, "a kernel cannot use '%s' on more than 64 bits",
                   ir_ops[op].text);
    }
}

static integer limb_by_limb(ir_builder *b, ir_op op, integer x, integer y)
{
    integer result = integer_new(b, x.bits);
    for (unsigned i = 0; i < limb_count(x.bits); i++)
        result.limbs[i] = ir_binary(b, op, x.limbs[i], y.limbs[i]);
    return result;
}

integer integer_binary(ir_builder *b, ir_op op, integer x, integer y)
{
    if (is_bitwise(op))
        return limb_by_limb(b, op, x, y);
    unsigned count = limb_count(x.bits), bits = count * ir_type_bits(working_type(x.bits));
    integer left = integer_resize(b, x, bits, is_signed_op(op));
    integer right = integer_resize(b, y, bits, is_signed_op(op) && op != IR_ASHR);
    return integer_resize(b, (count == 1 ? limb_by_limb : long_binary)(b, op, left, right), x.bits, false);
}

integer integer_with_constant(ir_builder *b, ir_op op, integer x, int64_t y)
{
    return integer_binary(b, op, x, integer_constant(b, x.bits, y));
}
