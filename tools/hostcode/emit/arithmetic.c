/* Pure operations. Idle lanes take part with whatever they hold, so none may trap or give poison. */
#include "tools/hostcode/emit/emitter.h"

/* In each table, 0 is none. */
static const int opcodes[IR_OP_COUNT] = {
    [IR_ADD] = LLVMAdd,
    [IR_SUB] = LLVMSub,
    [IR_MUL] = LLVMMul,
    [IR_AND] = LLVMAnd,
    [IR_OR] = LLVMOr,
    [IR_XOR] = LLVMXor,
    [IR_SHL] = LLVMShl,
    [IR_LSHR] = LLVMLShr,
    [IR_ASHR] = LLVMAShr,
    [IR_UDIV] = LLVMUDiv,
    [IR_SDIV] = LLVMSDiv,
    [IR_UREM] = LLVMURem,
    [IR_SREM] = LLVMSRem,
    [IR_FADD] = LLVMFAdd,
    [IR_FSUB] = LLVMFSub,
    [IR_FMUL] = LLVMFMul,
    [IR_FDIV] = LLVMFDiv,
    [IR_TRUNC] = LLVMTrunc,
    [IR_ZEXT] = LLVMZExt,
    [IR_SEXT] = LLVMSExt,
    [IR_S_TO_F] = LLVMSIToFP,
    [IR_U_TO_F] = LLVMUIToFP,
    [IR_F_TO_S] = LLVMFPToSI,
    [IR_F_TO_U] = LLVMFPToUI,
    [IR_BITCAST] = LLVMBitCast,
    [IR_SPACE_CAST] = LLVMBitCast,
    [IR_PTR_TO_INT] = LLVMPtrToInt,
    [IR_INT_TO_PTR] = LLVMIntToPtr,
};

static const char *const intrinsics[IR_OP_COUNT] = {
    [IR_ABS] = "llvm.abs",           [IR_POPCOUNT] = "llvm.ctpop", [IR_CLZ] = "llvm.ctlz",
    [IR_CTZ] = "llvm.cttz",          [IR_UMIN] = "llvm.umin",      [IR_UMAX] = "llvm.umax",
    [IR_SMIN] = "llvm.smin",         [IR_SMAX] = "llvm.smax",      [IR_FABS] = "llvm.fabs",
    [IR_SQRT] = "llvm.sqrt",         [IR_FLOOR] = "llvm.floor",    [IR_CEIL] = "llvm.ceil",
    [IR_FTRUNC] = "llvm.trunc",      [IR_RINT] = "llvm.rint",      [IR_FMA] = "llvm.fma",
    [IR_COPYSIGN] = "llvm.copysign",
};

static const int integer_tests[IR_OP_COUNT] = {
    [IR_EQ] = LLVMIntEQ,   [IR_NE] = LLVMIntNE,   [IR_ULT] = LLVMIntULT,
    [IR_ULE] = LLVMIntULE, [IR_SLT] = LLVMIntSLT, [IR_SLE] = LLVMIntSLE,
};

static const LLVMRealPredicate float_tests[IR_OP_COUNT] = {
    [IR_FEQ] = LLVMRealOEQ, [IR_FNE] = LLVMRealUNE,        [IR_FLT] = LLVMRealOLT,
    [IR_FLE] = LLVMRealOLE, [IR_FUNORDERED] = LLVMRealUNO,
};

static LLVMValueRef cast(const emitter *e, LLVMOpcode op, LLVMValueRef x, LLVMTypeRef element)
{
    return LLVMBuildCast(e->b, op, x, shaped_like(x, element), "");
}

/* ---- integers ---- */

/* LLVM 22 takes the upper bits of a 64-bit product of small numbers for those of a 32-bit one, if they are truncated to
   16 bits. A fence costs no instruction, and hides from a right shift where its vector comes from. */
static LLVMValueRef hide_origin(const emitter *e, LLVMValueRef x)
{
    if (!is_vector(LLVMTypeOf(x)) || LLVMGetElementType(LLVMTypeOf(x)) != e->i64)
        return x;
    LLVMValueRef doubles = cast(e, LLVMBitCast, x, lane_type(e, IR_F64));
    return cast(e, LLVMBitCast, simple_intrinsic(e, "llvm.arithmetic.fence", VALUES(doubles)), e->i64);
}

static LLVMValueRef high_product(const emitter *e, const ir_value *value, LLVMValueRef x, LLVMValueRef y)
{
    unsigned bits = ir_type_bits(value->type);
    LLVMTypeRef wide = LLVMIntTypeInContext(e->llvm, 2 * bits);
    LLVMOpcode extend = value->op == IR_SMULH ? LLVMSExt : LLVMZExt;
    LLVMValueRef product = binary(e, LLVMMul, cast(e, extend, x, wide), cast(e, extend, y, wide));
    LLVMValueRef distance = cast(e, LLVMZExt, integer(LLVMTypeOf(x), bits), wide);
    return cast(e, LLVMTrunc, binary(e, LLVMLShr, hide_origin(e, product), distance), lane_type(e, value->type));
}

/* No vector unit divides integers, but a double holds any quotient of 32 bits closely enough to truncate it. */
static LLVMValueRef divide_as_doubles(const emitter *e, const ir_value *value, bool is_signed, LLVMValueRef x,
                                      LLVMValueRef y)
{
    LLVMTypeRef type = lane_type(e, value->type >= IR_I32 ? IR_F64 : IR_F32);
    LLVMOpcode to_float = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef exact = binary(e, LLVMFDiv, cast(e, to_float, x, type), cast(e, to_float, y, type));
    LLVMValueRef quotient =
        LLVMBuildFreeze(e->b, LLVMBuildCast(e->b, is_signed ? LLVMFPToSI : LLVMFPToUI, exact, LLVMTypeOf(x), ""), "");
    return value->op == IR_UDIV || value->op == IR_SDIV ? quotient
                                                        : binary(e, LLVMSub, x, binary(e, LLVMMul, quotient, y));
}

static LLVMValueRef divide(const emitter *e, const ir_value *value, LLVMValueRef x, LLVMValueRef y)
{
    ir_range divisor = e->plan->ranges[value->operands[1]->id];
    bool is_signed = value->op == IR_SDIV || value->op == IR_SREM;
    if (value->operands[1]->op == IR_CONSTANT && divisor.low != 0 && divisor.low != -1)
        return binary(e, opcodes[value->op], x, y);
    if (is_vector(LLVMTypeOf(x))) {
        bool are_natural = divisor.low >= 0 && e->plan->ranges[value->operands[0]->id].low >= 0;
        return divide_as_doubles(e, value, is_signed || are_natural, x, y);
    }
    x = LLVMBuildFreeze(e->b, x, "");
    y = LLVMBuildFreeze(e->b, y, "");
    LLVMValueRef traps = compare_constant(e, LLVMIntULE, binary_constant(e, LLVMAdd, y, is_signed), is_signed);
    LLVMValueRef result = binary(e, opcodes[value->op], x, choose(e, traps, integer(LLVMTypeOf(y), 1), y));
    return value->op == IR_SDIV ? choose(e, traps, LLVMBuildNeg(e->b, x, ""), result) : result;
}

/* Indices are mostly size_t, and mostly small. */
pieces divide_wide(emitter *e, const ir_value *division)
{
    pieces x = vectors_of(e, division->operands[0]), y = vectors_of(e, division->operands[1]), large = {0}, quick = {0};
    EACH_PIECE (p, e) {
        LLVMValueRef is_large = compare_constant(e, LLVMIntUGT, binary(e, LLVMOr, x.at[p], y.at[p]), INT32_MAX);
        large.at[p] = binary(e, LLVMAnd, as_mask(e, is_large), e->mask.at[p]);
    }
    fork_in_code fork = begin_if(e, LLVMBuildNot(e->b, any_lane(e, large), ""));
    EACH_PIECE (p, e) {
        LLVMValueRef narrow = divide_as_doubles(e, division, true, cast(e, LLVMTrunc, x.at[p], e->i32),
                                                cast(e, LLVMTrunc, y.at[p], e->i32));
        quick.at[p] = cast(e, LLVMZExt, narrow, e->i64);
    }
    begin_else(e, &fork);
    lane_loop loop = begin_lanes(e, (pieces[]){x, y}, 2);
    LLVMValueRef divisor =
        division->operands[1]->op == IR_CONSTANT ? scalar_of(e, division->operands[1], 0) : loop.operands[1];
    pieces slow = end_lanes(e, &loop, divide(e, division, loop.operands[0], divisor));
    end_if(e, &fork);
    return merge_pieces(e, &fork, quick, slow);
}

/* A mask that is held in 32-bit lanes is best made in them. Extending the sign keeps both kinds of order. */
static LLVMValueRef compare(const emitter *e, const ir_value *value, LLVMValueRef x, LLVMValueRef y)
{
    if (is_vector(LLVMTypeOf(x)) && value->operands[0]->type < IR_I32 && !e->plan->isa->has_mask_registers) {
        x = cast(e, LLVMSExt, x, e->i32);
        y = cast(e, LLVMSExt, y, e->i32);
    }
    return LLVMBuildICmp(e->b, integer_tests[value->op], x, y, "");
}

static LLVMValueRef shift(const emitter *e, const ir_value *value, LLVMValueRef x, LLVMValueRef y)
{
    x = value->op == IR_SHL ? x : hide_origin(e, x);
    return binary(e, opcodes[value->op], x, binary_constant(e, LLVMAnd, y, ir_type_bits(value->type) - 1));
}

/* ---- floats ---- */

LLVMValueRef multiply_add(const emitter *e, LLVMValueRef x, LLVMValueRef y, LLVMValueRef z)
{
    if (e->plan->isa->has_fma)
        return simple_intrinsic(e, "llvm.fma", VALUES(x, y, z));
    return binary(e, LLVMFAdd, binary(e, LLVMFMul, x, y), z);
}

static LLVMValueRef extreme(const emitter *e, LLVMRealPredicate is_better, LLVMValueRef x, LLVMValueRef y)
{
    LLVMValueRef best = choose(e, LLVMBuildFCmp(e->b, is_better, y, x, ""), y, x);
    return choose(e, LLVMBuildFCmp(e->b, LLVMRealUNO, x, x, ""), y, best);
}

static LLVMValueRef convert_float(const emitter *e, const ir_value *value, LLVMValueRef x)
{
    LLVMTypeRef half = LLVMHalfTypeInContext(e->llvm), type = lane_type(e, value->type);
    if (value->type == IR_F16)
        return cast(e, LLVMBitCast, cast(e, LLVMFPTrunc, x, half), type);
    if (value->operands[0]->type == IR_F16)
        x = cast(e, LLVMBitCast, x, half);
    return cast(e, value->type > value->operands[0]->type ? LLVMFPExt : LLVMFPTrunc, x, type);
}

/* Signed conversions from 32 bits are the ones that every vector unit has. */
static LLVMValueRef integer_to_float(const emitter *e, const ir_value *value, LLVMValueRef x)
{
    ir_range range = e->plan->ranges[value->operands[0]->id];
    LLVMOpcode op = range.low >= 0 ? LLVMSIToFP : opcodes[value->op];
    if (op == LLVMSIToFP && value->operands[0]->type == IR_I64 && ir_range_within(range, INT32_MIN, INT32_MAX))
        x = cast(e, LLVMTrunc, x, e->i32);
    return cast(e, op, x, lane_type(e, value->type));
}

LLVMValueRef combine(emitter *e, ir_op op, LLVMValueRef x, LLVMValueRef y)
{
    if (op == IR_FMIN || op == IR_FMAX)
        return extreme(e, op == IR_FMIN ? LLVMRealOLT : LLVMRealOGT, x, y);
    return intrinsics[op] ? simple_intrinsic(e, intrinsics[op], VALUES(x, y)) : binary(e, opcodes[op], x, y);
}

LLVMValueRef compute(emitter *e, const ir_value *value, LLVMValueRef operands[])
{
    LLVMValueRef x = operands[0], y = operands[1];
    /* clang-format off */
    switch (value->op) {
    case IR_ABS: case IR_CLZ: case IR_CTZ:                  return simple_intrinsic(e, intrinsics[value->op], VALUES(x, integer(e->i1, false)));
    case IR_UMULH: case IR_SMULH:                           return high_product(e, value, x, y);
    case IR_UDIV: case IR_SDIV: case IR_UREM: case IR_SREM: return divide(e, value, x, y);
    case IR_SHL: case IR_LSHR: case IR_ASHR:                return shift(e, value, x, y);
    case IR_FNEG:                                           return LLVMBuildFNeg(e->b, x, "");
    case IR_MULADD:                                         return multiply_add(e, x, y, operands[2]);
    case IR_FCONVERT:                                       return convert_float(e, value, x);
    case IR_S_TO_F: case IR_U_TO_F:                         return integer_to_float(e, value, x);
    case IR_PTR_ADD:                                        return advance(e, x, y);
    case IR_SELECT:                                         return choose(e, x, y, operands[2]);
    default:                                                break;
    }
    /* clang-format on */
    if (integer_tests[value->op])
        return compare(e, value, x, y);
    if (float_tests[value->op])
        return LLVMBuildFCmp(e->b, float_tests[value->op], x, y, "");
    if (value->operand_count == 2)
        return combine(e, value->op, x, y);
    if (intrinsics[value->op])
        return simple_intrinsic(e, intrinsics[value->op], operands);
    LLVMValueRef converted = cast(e, opcodes[value->op], x, lane_type(e, value->type));
    return value->op == IR_F_TO_S || value->op == IR_F_TO_U ? LLVMBuildFreeze(e->b, converted, "") : converted;
}
