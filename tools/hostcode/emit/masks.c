/* Sets of lanes, and loops over them. */
#include "tools/hostcode/emit/emitter.h"

enum { SPILL_ALIGN = 64 };

LLVMValueRef as_condition(const emitter *e, LLVMValueRef mask)
{
    return e->plan->isa->has_mask_registers ? mask : compare_constant(e, LLVMIntSLT, mask, 0);
}

LLVMValueRef as_mask(const emitter *e, LLVMValueRef condition)
{
    return LLVMBuildSExtOrBitCast(e->b, condition, vector_type(e, IR_I1), "");
}

pieces full_mask(const emitter *e)
{
    pieces mask = {0};
    EACH_PIECE (p, e)
        mask.at[p] = LLVMConstAllOnes(vector_type(e, IR_I1));
    return mask;
}

static LLVMValueRef piece_bits(const emitter *e, LLVMValueRef mask)
{
    return LLVMBuildBitCast(e->b, as_condition(e, mask), LLVMIntTypeInContext(e->llvm, e->plan->lanes), "");
}

static LLVMValueRef fold_pieces(const emitter *e, LLVMOpcode op, pieces mask)
{
    LLVMValueRef all = mask.at[0];
    for (uint32_t p = 1; p < e->plan->pieces; p++)
        all = binary(e, op, all, mask.at[p]);
    return all;
}

LLVMValueRef any_in_piece(const emitter *e, LLVMValueRef mask)
{
    return compare_constant(e, LLVMIntNE, piece_bits(e, mask), 0);
}

LLVMValueRef any_lane(const emitter *e, pieces mask)
{
    return any_in_piece(e, fold_pieces(e, LLVMOr, mask));
}

LLVMValueRef every_lane(const emitter *e, pieces mask)
{
    return compare_constant(e, LLVMIntEQ, piece_bits(e, fold_pieces(e, LLVMAnd, mask)), -1);
}

LLVMValueRef mask_bits(const emitter *e, pieces mask)
{
    LLVMValueRef all = integer(e->i64, 0);
    EACH_PIECE (p, e) {
        LLVMValueRef bits = LLVMBuildZExt(e->b, piece_bits(e, mask.at[p]), e->i64, "");
        all = binary(e, LLVMOr, all, binary_constant(e, LLVMShl, bits, p * e->plan->lanes));
    }
    return all;
}

LLVMValueRef blend(const emitter *e, uint32_t piece, LLVMValueRef fresh, LLVMValueRef old)
{
    return is_all_active(e) ? fresh : choose(e, active(e, piece), fresh, old);
}

/* ---- a lane at a time ---- */

static LLVMValueRef spilled(emitter *e, unsigned spill, LLVMTypeRef type, LLVMValueRef index)
{
    if (!e->spills[spill]) {
        e->spills[spill] = new_variable(e, LLVMArrayType2(e->i64, wave_lanes(e->plan)));
        LLVMSetAlignment(e->spills[spill], SPILL_ALIGN);
    }
    return LLVMBuildGEP2(e->b, type, e->spills[spill], &index, 1, "");
}

lane_loop begin_lanes(emitter *e, const pieces operands[], unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        EACH_PIECE (p, e)
            store(e, spilled(e, 1 + i, LLVMTypeOf(operands[i].at[p]), integer(e->i64, p)), operands[i].at[p]);
    LLVMValueRef active = mask_bits(e, e->mask);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->b);
    begin_block(e);

    lane_loop loop = {.remaining = LLVMBuildPhi(e->b, e->i64, "")};
    LLVMAddIncoming(loop.remaining, &active, &before, 1);
    loop.lane = simple_intrinsic(e, "llvm.cttz", VALUES(loop.remaining, integer(e->i1, true)));
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(operands[i].at[0]));
        loop.operands[i] = load(e, type, spilled(e, 1 + i, type, loop.lane));
    }
    return loop;
}

pieces end_lanes(emitter *e, const lane_loop *loop, LLVMValueRef result)
{
    if (result)
        store(e, spilled(e, 0, LLVMTypeOf(result), loop->lane), result);
    LLVMValueRef rest = binary(e, LLVMAnd, loop->remaining, binary_constant(e, LLVMAdd, loop->remaining, -1));
    LLVMBasicBlockRef last = LLVMGetInsertBlock(e->b), after = new_block(e);
    LLVMAddIncoming(loop->remaining, &rest, &last, 1);
    LLVMBuildCondBr(e->b, compare_constant(e, LLVMIntNE, rest, 0), LLVMGetInstructionParent(loop->remaining), after);
    LLVMPositionBuilderAtEnd(e->b, after);

    pieces results = {0};
    for (uint32_t p = 0; result && p < e->plan->pieces; p++) {
        LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(result), e->plan->lanes);
        results.at[p] = load(e, type, spilled(e, 0, type, integer(e->i64, p)));
    }
    return results;
}
