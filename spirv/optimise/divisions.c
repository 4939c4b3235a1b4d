/* Integer division takes a GPU dozens of instructions, and ptxas spares none even for a constant divisor. The products
   here are those of Granlund and Montgomery, "Division by invariant integers using multiplication" (1994). */
#include "spirv/analysis/ranges.h"
#include "spirv/ir/build.h"
#include "spirv/optimise/optimise.h"

typedef unsigned __int128 wide;

typedef struct {
    const ir_range *ranges;
    uint32_t count;
} knowledge;

static unsigned ceiling_log2(uint64_t above_one)
{
    return 64 - __builtin_clzll(above_one - 1);
}

static ir_value *unsigned_quotient(ir_builder *b, ir_value *x, uint64_t divisor, bool is_natural)
{
    unsigned bits = ir_type_bits(x->type), log = ceiling_log2(divisor);
    wide scale = (wide)1 << (bits + log - 1), factor = (scale - 1) / divisor + 1;
    if (is_natural || factor * divisor - scale <= (wide)1 << (log - 1))
        return ir_binary_constant(b, IR_LSHR, ir_binary_constant(b, IR_UMULH, x, factor), log - 1);
    /* The factor needs one bit more than the type has. */
    ir_value *part = ir_binary_constant(b, IR_UMULH, x, ((((wide)1 << log) - divisor) << bits) / divisor + 1);
    ir_value *half_rest = ir_binary_constant(b, IR_LSHR, ir_binary(b, IR_SUB, x, part), 1);
    return ir_binary_constant(b, IR_LSHR, ir_binary(b, IR_ADD, half_rest, part), log - 1);
}

static ir_value *signed_quotient(ir_builder *b, ir_value *x, uint64_t magnitude, bool negates)
{
    unsigned bits = ir_type_bits(x->type), log = ceiling_log2(magnitude);
    ir_value *part = ir_binary_constant(b, IR_SMULH, x, ((wide)1 << (bits + log - 1)) / magnitude + 1);
    ir_value *floor = ir_binary_constant(b, IR_ASHR, ir_binary(b, IR_ADD, part, x), log - 1);
    ir_value *sign = ir_binary_constant(b, IR_ASHR, x, bits - 1);
    return negates ? ir_binary(b, IR_SUB, sign, floor) : ir_binary(b, IR_SUB, floor, sign);
}

static ir_value *divide_by_constant(ir_builder *b, const knowledge *known, const ir_value *division)
{
    ir_value *x = division->operands[0], *y = division->operands[1], *quotient;
    bool is_signed = division->op == IR_SDIV || division->op == IR_SREM;
    bool negates = is_signed && ir_sign_extend(y->type, y->bits) < 0;
    uint64_t magnitude = negates ? -y->bits & ir_type_mask(y->type) : y->bits;
    if (magnitude < 2)
        return NULL;
    if (is_signed)
        quotient = signed_quotient(b, x, magnitude, negates);
    else
        quotient = unsigned_quotient(b, x, magnitude, x->id < known->count && known->ranges[x->id].low >= 0);
    bool is_remainder = division->op == IR_UREM || division->op == IR_SREM;
    return is_remainder ? ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, quotient, y)) : quotient;
}

/* Most 64-bit operands are indices, for which 32 bits are several times as fast. */
static ir_value *try_32_bits(ir_builder *b, const ir_value *division)
{
    ir_value *x = division->operands[0], *y = division->operands[1];
    ir_if test = ir_begin_if(b, ir_binary_constant(b, IR_ULE, ir_binary(b, IR_OR, x, y), UINT32_MAX));
    ir_op op = division->op == IR_UDIV || division->op == IR_SDIV ? IR_UDIV : IR_UREM;
    ir_value *narrow_x = ir_resize(b, x, IR_I32, false), *narrow_y = ir_resize(b, y, IR_I32, false);
    ir_value *quick = ir_resize(b, ir_binary(b, op, narrow_x, narrow_y), IR_I64, false);
    ir_begin_else(b, &test);
    ir_value *slow = ir_build_copy(b, division);
    ir_end_if(b, &test);
    return ir_merge(b, &test, quick, slow);
}

static ir_value *cheapen(ir_builder *b, ir_value *value, void *known)
{
    if (value->op != IR_UDIV && value->op != IR_SDIV && value->op != IR_UREM && value->op != IR_SREM)
        return NULL;
    if (value->operands[1]->op == IR_CONSTANT)
        return divide_by_constant(b, known, value);
    return value->type == IR_I64 ? try_32_bits(b, value) : NULL;
}

bool ir_cheapen_divisions(ir_kernel *kernel)
{
    return ir_rewrite(kernel, cheapen, &(knowledge){ir_find_ranges(kernel), kernel->value_count});
}
