/* Short forms of LLVM's builder. */
#include "tools/hostcode/emit/emitter.h"

enum { MOST_ELEMENTS = MOST_LANES * MOST_LANES, MOST_ARGUMENTS = 4, LIKELY_WEIGHT = 200 };

/* A half is only moved and converted, and stays an integer meanwhile. */
LLVMTypeRef lane_type(const emitter *e, ir_type type)
{
    if (type == IR_F32 || type == IR_F64)
        return type == IR_F32 ? LLVMFloatTypeInContext(e->llvm) : LLVMDoubleTypeInContext(e->llvm);
    return ir_is_pointer(type) ? e->pointer : LLVMIntTypeInContext(e->llvm, ir_type_bits(type));
}

LLVMTypeRef vector_type(const emitter *e, ir_type type)
{
    bool is_wide_mask = type == IR_I1 && !e->plan->isa->has_mask_registers;
    return LLVMVectorType(is_wide_mask ? e->i32 : lane_type(e, type), e->plan->lanes);
}

bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

LLVMTypeRef shaped_like(LLVMValueRef value, LLVMTypeRef element)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_vector(type) ? LLVMVectorType(element, LLVMGetVectorSize(type)) : element;
}

LLVMValueRef series(LLVMTypeRef vector, int64_t first, int64_t step)
{
    LLVMValueRef elements[MOST_ELEMENTS];
    for (unsigned i = 0; i < LLVMGetVectorSize(vector); i++)
        elements[i] = integer(LLVMGetElementType(vector), first + i * step);
    return LLVMConstVector(elements, LLVMGetVectorSize(vector));
}

LLVMValueRef integer(LLVMTypeRef type, int64_t number)
{
    if (is_vector(type))
        return series(type, number, 0);
    return LLVMConstInt(type, (uint64_t)number & UINT64_MAX >> (64 - LLVMGetIntTypeWidth(type)), false);
}

LLVMValueRef real(LLVMTypeRef type, double number)
{
    return LLVMConstReal(type, number);
}

LLVMValueRef splat(const emitter *e, LLVMValueRef scalar)
{
    LLVMValueRef nothing = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), e->plan->lanes));
    LLVMValueRef first = LLVMBuildInsertElement(e->b, nothing, scalar, integer(e->i32, 0), "");
    return LLVMBuildShuffleVector(e->b, first, nothing, LLVMConstNull(LLVMVectorType(e->i32, e->plan->lanes)), "");
}

/* `y` may be NULL, and a negative lane gives anything. */
LLVMValueRef shuffle(const emitter *e, LLVMValueRef x, LLVMValueRef y, const int lanes[], unsigned count)
{
    LLVMValueRef elements[MOST_ELEMENTS];
    for (unsigned i = 0; i < count; i++)
        elements[i] = lanes[i] < 0 ? LLVMGetPoison(e->i32) : integer(e->i32, lanes[i]);
    return LLVMBuildShuffleVector(e->b, x, y ? y : LLVMGetPoison(LLVMTypeOf(x)), LLVMConstVector(elements, count), "");
}

LLVMValueRef slice(const emitter *e, LLVMValueRef vector, unsigned first, unsigned count)
{
    LLVMValueRef lanes = series(LLVMVectorType(e->i32, count), first, 1);
    return LLVMBuildShuffleVector(e->b, vector, LLVMGetPoison(LLVMTypeOf(vector)), lanes, "");
}

LLVMValueRef concatenate(const emitter *e, const LLVMValueRef vectors[], unsigned count)
{
    if (count == 1)
        return vectors[0];
    LLVMValueRef low = concatenate(e, vectors, count / 2), high = concatenate(e, vectors + count / 2, count / 2);
    LLVMTypeRef lanes = LLVMVectorType(e->i32, 2 * LLVMGetVectorSize(LLVMTypeOf(low)));
    return LLVMBuildShuffleVector(e->b, low, high, series(lanes, 0, 1), "");
}

LLVMValueRef binary(const emitter *e, LLVMOpcode op, LLVMValueRef x, LLVMValueRef y)
{
    return LLVMBuildBinOp(e->b, op, x, y, "");
}

LLVMValueRef binary_constant(const emitter *e, LLVMOpcode op, LLVMValueRef x, int64_t y)
{
    return binary(e, op, x, integer(LLVMTypeOf(x), y));
}

LLVMValueRef compare_constant(const emitter *e, LLVMIntPredicate test, LLVMValueRef x, int64_t y)
{
    return LLVMBuildICmp(e->b, test, x, integer(LLVMTypeOf(x), y), "");
}

LLVMValueRef choose(const emitter *e, LLVMValueRef condition, LLVMValueRef x, LLVMValueRef y)
{
    return LLVMBuildSelect(e->b, condition, x, y, "");
}

LLVMValueRef advance(const emitter *e, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildGEP2(e->b, e->i8, pointer, &bytes, 1, "");
}

LLVMValueRef advance_by(const emitter *e, LLVMValueRef pointer, int64_t bytes)
{
    return bytes ? advance(e, pointer, integer(e->i64, bytes)) : pointer;
}

LLVMValueRef load(const emitter *e, LLVMTypeRef type, LLVMValueRef pointer)
{
    LLVMValueRef access = LLVMBuildLoad2(e->b, type, pointer, "");
    LLVMSetAlignment(access, 1);
    return access;
}

LLVMValueRef store(const emitter *e, LLVMValueRef pointer, LLVMValueRef value)
{
    LLVMValueRef access = LLVMBuildStore(e->b, value, pointer);
    LLVMSetAlignment(access, 1);
    return access;
}

LLVMValueRef new_variable(const emitter *e, LLVMTypeRef type)
{
    return LLVMBuildAlloca(e->entry, type, "");
}

LLVMValueRef get(const emitter *e, LLVMValueRef variable)
{
    return LLVMBuildLoad2(e->b, LLVMGetAllocatedType(variable), variable, "");
}

void set(const emitter *e, LLVMValueRef variable, LLVMValueRef value)
{
    LLVMBuildStore(e->b, value, variable);
}

/* ---- calls ---- */

static LLVMValueRef call(const emitter *e, LLVMValueRef function, LLVMValueRef arguments[])
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    return LLVMBuildCall2(e->b, type, function, arguments, LLVMCountParamTypes(type), "");
}

LLVMValueRef intrinsic(const emitter *e, const char *name, LLVMTypeRef overloads[], LLVMValueRef arguments[])
{
    size_t count = 0;
    while (overloads && overloads[count])
        count++;
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    if (!id)
        ir_fail(e->context, IR_UNSUPPORTED, "this LLVM lacks %s", name);
    return call(e, LLVMGetIntrinsicDeclaration(e->module, id, overloads, count), arguments);
}

LLVMValueRef simple_intrinsic(const emitter *e, const char *name, LLVMValueRef arguments[])
{
    return intrinsic(e, name, TYPES(LLVMTypeOf(arguments[0])), arguments);
}

LLVMValueRef call_library(const emitter *e, const char *name, LLVMTypeRef result, LLVMValueRef arguments[])
{
    LLVMValueRef function = LLVMGetNamedFunction(e->module, name);
    if (!function) {
        LLVMTypeRef types[MOST_ARGUMENTS];
        unsigned count = 0;
        for (; arguments[count]; count++)
            types[count] = LLVMTypeOf(arguments[count]);
        function = LLVMAddFunction(e->module, name, LLVMFunctionType(result, types, count, false));
        add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
        add_attribute(function, LLVMAttributeFunctionIndex, "nobuiltin", 0);
    }
    return call(e, function, arguments);
}

/* ---- control ---- */

LLVMBasicBlockRef new_block(const emitter *e)
{
    return LLVMAppendBasicBlockInContext(e->llvm, e->function, "");
}

LLVMBasicBlockRef begin_block(const emitter *e)
{
    LLVMBasicBlockRef block = new_block(e);
    LLVMBuildBr(e->b, block);
    LLVMPositionBuilderAtEnd(e->b, block);
    return block;
}

static void mark_likely(const emitter *e, LLVMValueRef branch)
{
    static const char name[] = "branch_weights", kind[] = "prof";
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(e->llvm, name, strlen(name)),
                                 LLVMValueAsMetadata(integer(e->i32, LIKELY_WEIGHT)),
                                 LLVMValueAsMetadata(integer(e->i32, 1))};
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(e->llvm, kind, strlen(kind)),
                    LLVMMetadataAsValue(e->llvm, LLVMMDNodeInContext2(e->llvm, weights, COUNT_OF(weights))));
}

fork_in_code begin_if(const emitter *e, LLVMValueRef condition)
{
    LLVMBasicBlockRef then = new_block(e);
    fork_in_code fork = {.otherwise = new_block(e), .join = new_block(e)};
    mark_likely(e, LLVMBuildCondBr(e->b, condition, then, fork.otherwise));
    LLVMPositionBuilderAtEnd(e->b, then);
    return fork;
}

void begin_else(const emitter *e, fork_in_code *fork)
{
    fork->then_end = LLVMGetInsertBlock(e->b);
    LLVMBuildBr(e->b, fork->join);
    LLVMPositionBuilderAtEnd(e->b, fork->otherwise);
}

void end_if(const emitter *e, fork_in_code *fork)
{
    if (!fork->then_end)
        begin_else(e, fork);
    fork->otherwise = LLVMGetInsertBlock(e->b);
    LLVMBuildBr(e->b, fork->join);
    LLVMPositionBuilderAtEnd(e->b, fork->join);
}

LLVMValueRef merge(const emitter *e, const fork_in_code *fork, LLVMValueRef if_true, LLVMValueRef if_false)
{
    LLVMValueRef phi = LLVMBuildPhi(e->b, LLVMTypeOf(if_true), "");
    LLVMAddIncoming(phi, VALUES(if_true, if_false), (LLVMBasicBlockRef[]){fork->then_end, fork->otherwise}, 2);
    return phi;
}

pieces merge_pieces(const emitter *e, const fork_in_code *fork, pieces if_true, pieces if_false)
{
    EACH_PIECE (p, e)
        if_true.at[p] = merge(e, fork, if_true.at[p], if_false.at[p]);
    return if_true;
}
