/* What value ranges allow: constants and dead guards, cheaper and narrower arithmetic, no-wrap flags and alignment. */
#include "spirv/analysis/ranges.h"
#include "spirv/ir/build.h"
#include "spirv/optimise/optimise.h"

enum { MOST_ALIGNMENT_BITS = 4 };

typedef struct {
    const ir_range *ranges;
    uint32_t count;
} knowledge;

/* What this pass has just made has to wait for the next. */
static ir_range range_of(const knowledge *known, const ir_value *value)
{
    if (value->op == IR_CONSTANT && value->type != IR_I1) {
        int64_t number = ir_sign_extend(value->type, value->bits);
        return (ir_range){number, number, value->bits, ir_type_bits(value->type)};
    }
    return value->id < known->count ? known->ranges[value->id] : ir_full_range(value->type);
}

static bool is_natural(const knowledge *known, const ir_value *value)
{
    return range_of(known, value).low >= 0;
}

static bool operands_are_known(const knowledge *known, const ir_value *value)
{
    return value->operands[0]->id < known->count && value->operands[1]->id < known->count;
}

static ir_value *become(ir_value *value, ir_op op)
{
    value->op = op;
    return value;
}

static ir_value *raise_alignment(const knowledge *known, ir_value *access)
{
    unsigned zeros = ir_trailing_zeros(range_of(known, access->operands[0]));
    uint32_t align = 1U << (zeros < MOST_ALIGNMENT_BITS ? zeros : MOST_ALIGNMENT_BITS);
    if (align <= access->align)
        return NULL;
    access->align = align;
    return access;
}

/* Whether all of y's bits lie in x's trailing zeros. */
static bool fits_below(const knowledge *known, const ir_value *x, const ir_value *y)
{
    unsigned zeros = ir_trailing_zeros(range_of(known, x));
    return zeros < 63 && ir_range_within(range_of(known, y), 0, (INT64_C(1) << zeros) - 1);
}

static bool mask_keeps_all(const knowledge *known, const ir_value *x, const ir_value *mask)
{
    ir_range range = range_of(known, x);
    unsigned zeros = ir_trailing_zeros(range);
    uint64_t possible = range.low < 0 ? ir_type_mask(x->type) : UINT64_MAX >> __builtin_clzll(range.high | 1);
    return mask->op == IR_CONSTANT && zeros < 64 && (possible >> zeros << zeros & ~mask->bits) == 0;
}

static bool is_cheap_to_narrow(const ir_value *value)
{
    return value->op == IR_CONSTANT ||
           ((value->op == IR_ZEXT || value->op == IR_SEXT) && value->operands[0]->type <= IR_I32);
}

/* GPUs and vector units take two steps or more for 64 bits, and dozens to divide. */
static ir_value *narrow(ir_builder *b, const knowledge *known, const ir_value *value)
{
    ir_value *x = value->operands[0], *y = value->operands[1];
    bool divides = ir_has(value, IR_MAY_TRAP);
    int64_t least = divides ? 0 : INT32_MIN;
    if (x->type != IR_I64 || !ir_range_within(range_of(known, x), least, INT32_MAX) ||
        !ir_range_within(range_of(known, y), least, INT32_MAX))
        return NULL;
    if (!divides && (!is_cheap_to_narrow(x) || !is_cheap_to_narrow(y) ||
                     !ir_range_within(range_of(known, value), INT32_MIN, INT32_MAX)))
        return NULL;
    x = ir_resize(b, x, IR_I32, false);
    ir_value *result = ir_binary(b, value->op, x, ir_resize(b, y, IR_I32, false));
    return ir_resize(b, result, value->type, true);
}

static ir_value *add_wrap_flags(const knowledge *known, ir_value *value)
{
    uint32_t flags = operands_are_known(known, value) ? ir_proven_wrap_flags(known->ranges, value) : 0;
    if (!(flags & ~value->flags))
        return NULL;
    value->flags |= flags;
    return value;
}

static ir_value *improve_binary(ir_builder *b, const knowledge *known, ir_value *value)
{
    ir_value *x = value->operands[0], *y = value->operands[1], *narrowed;
    switch (value->op) {
    case IR_OR:
        return value->type != IR_I1 && (fits_below(known, x, y) || fits_below(known, y, x)) ? become(value, IR_ADD)
                                                                                            : NULL;
    case IR_AND:
        return value->type != IR_I1 && mask_keeps_all(known, x, y) ? x : NULL;
    case IR_ASHR:
        return is_natural(known, x) ? become(value, IR_LSHR) : NULL;
    case IR_SDIV:
    case IR_SREM:
        if (is_natural(known, x) && is_natural(known, y))
            return become(value, value->op == IR_SDIV ? IR_UDIV : IR_UREM);
        return NULL;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
        /* A product with a constant is mostly an index's scale, which widens for free. */
        narrowed = value->op == IR_MUL && y->op == IR_CONSTANT ? NULL : narrow(b, known, value);
        return narrowed ? narrowed : add_wrap_flags(known, value);
    case IR_SHL:
        return add_wrap_flags(known, value);
    case IR_LSHR:
        return y->op == IR_CONSTANT && y->bits < 32 && is_natural(known, x) ? narrow(b, known, value) : NULL;
    case IR_UDIV:
    case IR_UREM:
        return narrow(b, known, value);
    default:
        return value->type == IR_I1 && ir_is_integer(x->type) ? narrow(b, known, value) : NULL;
    }
}

static ir_value *improve(ir_builder *b, ir_value *value, void *user)
{
    const knowledge *known = user;
    if (value->op == IR_LOAD || value->op == IR_STORE)
        return raise_alignment(known, value);
    if (!ir_is_integer(value->type) || ir_has_effect(value))
        return NULL;
    ir_range range = range_of(known, value);
    if (range.low == range.high)
        return ir_constant(b->kernel, value->type, range.low);
    if (value->op == IR_SEXT && value->operands[0]->type != IR_I1 && range.low >= 0)
        return become(value, IR_ZEXT);
    return ir_has(value, IR_IS_PURE) && value->operand_count == 2 ? improve_binary(b, known, value) : NULL;
}

bool ir_use_ranges(ir_kernel *kernel)
{
    knowledge known = {ir_find_ranges(kernel), kernel->value_count};
    return ir_rewrite(kernel, improve, &known);
}
