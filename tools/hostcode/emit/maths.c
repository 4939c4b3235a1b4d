/* Maths functions: inline code for the common ones, then libmvec's vector forms, and else libm's, a lane at a time. */
#include "tools/hostcode/emit/emitter.h"

/* Those of glibc 2.35 whose error is within OpenCL's bound. */
static const bool is_in_libmvec[IR_OP_COUNT] = {
    [IR_EXP] = true,   [IR_EXP2] = true,  [IR_EXP10] = true, [IR_EXPM1] = true, [IR_LOG] = true,  [IR_LOG2] = true,
    [IR_LOG10] = true, [IR_LOG1P] = true, [IR_SIN] = true,   [IR_COS] = true,   [IR_TAN] = true,  [IR_ASIN] = true,
    [IR_ACOS] = true,  [IR_ATAN] = true,  [IR_SINH] = true,  [IR_COSH] = true,  [IR_TANH] = true, [IR_ASINH] = true,
    [IR_ACOSH] = true, [IR_ATANH] = true, [IR_ERF] = true,   [IR_ERFC] = true,  [IR_POW] = true,  [IR_ATAN2] = true,
    [IR_HYPOT] = true, [IR_CBRT] = true,
};

static const char *library_name(const emitter *e, const ir_value *value)
{
    return ir_format(e->context, "%s%s%s", ir_ops[value->op].text, value->operands[0]->type == IR_F32 ? "f" : "",
                     value->op == IR_LGAMMA ? "_r" : "");
}

static LLVMValueRef call_libm(const emitter *e, const ir_value *value, LLVMValueRef x, LLVMValueRef y)
{
    if (value->op == IR_LGAMMA)
        y = new_variable(e, e->i32);
    return call_library(e, library_name(e, value), lane_type(e, value->type), VALUES(x, y));
}

/* A piece of doubles is two registers. Idle lanes get a number that takes no function's slow path. */
static LLVMValueRef call_libmvec(const emitter *e, const ir_value *value, const pieces operands[], uint32_t piece)
{
    unsigned calls = value->type == IR_F64 ? 2 : 1, lanes = e->plan->lanes / calls;
    const char *name = ir_format(e->context, "_ZGV%cN%u%s_%s", e->plan->isa->vector_abi, lanes,
                                 value->operand_count == 2 ? "vv" : "v", library_name(e, value));
    LLVMValueRef ordinary = real(vector_type(e, value->type), value->op == IR_ACOSH ? 1.5 : 0.5), results[2];
    for (unsigned call = 0; call < calls; call++) {
        LLVMValueRef arguments[3] = {0};
        for (uint32_t i = 0; i < value->operand_count; i++)
            arguments[i] = slice(e, blend(e, piece, operands[i].at[piece], ordinary), call * lanes, lanes);
        results[call] = call_library(e, name, LLVMTypeOf(arguments[0]), arguments);
    }
    return concatenate(e, results, calls);
}

pieces emit_maths(emitter *e, const ir_value *value)
{
    ir_spread spread = shape_of(e, value).spread;
    pieces operands[2] = {0}, results = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = parts_of(e, value->operands[i], spread);
    for (uint32_t p = 0; p < part_count(e, spread); p++) {
        results.at[p] = inline_maths(e, value, operands[0].at[p]);
        if (!results.at[p] && spread != IR_SCATTERED)
            results.at[p] = call_libm(e, value, operands[0].at[p], operands[1].at[p]);
        else if (!results.at[p] && is_in_libmvec[value->op])
            results.at[p] = call_libmvec(e, value, operands, p);
    }
    if (results.at[0])
        return results;
    remark(e, ir_format(e->context, "%s runs a lane at a time", library_name(e, value)));
    lane_loop loop = begin_lanes(e, operands, value->operand_count);
    return end_lanes(e, &loop, call_libm(e, value, loop.operands[0], loop.operands[1]));
}
