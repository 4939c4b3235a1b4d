/* Shuffles and ballots, where the wave is one sub-group. */
#include "tools/hostcode/emit/emitter.h"

static LLVMValueRef permute(const emitter *e, pieces values, LLVMValueRef sources)
{
    if (e->plan->pieces == 2)
        return intrinsic(e, "llvm.x86.avx512.vpermi2var.d.512", NULL, VALUES(values.at[0], sources, values.at[1]));
    pieces choices = {0};
    EACH_PIECE (p, e)
        choices.at[p] = intrinsic(e, "llvm.x86.avx2.permd", NULL, VALUES(values.at[p], sources));
    for (uint32_t count = e->plan->pieces / 2, bit = e->plan->lanes; count; count /= 2, bit *= 2) {
        LLVMValueRef is_upper = compare_constant(e, LLVMIntNE, binary_constant(e, LLVMAnd, sources, bit), 0);
        for (uint32_t p = 0; p < count; p++)
            choices.at[p] = choose(e, is_upper, choices.at[2 * p + 1], choices.at[2 * p]);
    }
    return choices.at[0];
}

pieces emit_shuffle(emitter *e, const ir_value *shuffle)
{
    pieces values = vectors_of(e, shuffle->operands[1]), results = vectors_of(e, shuffle->operands[2]);
    EACH_PIECE (p, e)
        values.at[p] = LLVMBuildFreeze(e->b, values.at[p], "");
    if (shape_of(e, shuffle).spread == IR_UNIFORM)
        return (pieces){{LLVMBuildExtractElement(e->b, permute(e, values, results.at[0]), integer(e->i32, 0), "")}};
    EACH_PIECE (p, e)
        results.at[p] = permute(e, values, results.at[p]);
    return results;
}

pieces emit_ballot(emitter *e, const ir_value *ballot)
{
    pieces votes = vectors_of(e, ballot->operands[1]);
    EACH_PIECE (p, e)
        votes.at[p] = binary(e, LLVMAnd, votes.at[p], e->mask.at[p]);
    LLVMValueRef bits = LLVMBuildTrunc(e->b, mask_bits(e, votes), e->i32, "");
    ir_spread spread = shape_of(e, ballot).spread;
    pieces results = parts_of(e, ballot->operands[0], spread);
    for (uint32_t p = 0; p < part_count(e, spread); p++)
        results.at[p] = binary(e, LLVMAnd, results.at[p], spread == IR_UNIFORM ? bits : splat(e, bits));
    return results;
}
