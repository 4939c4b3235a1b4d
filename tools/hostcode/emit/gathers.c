/* Accesses at any addresses: the hardware's gathers and scatters, or else a lane at a time. */
#include "tools/hostcode/emit/addresses.h"

bool has_instruction(const emitter *e, ir_op op, ir_type type)
{
    return ir_type_bytes(type) >= sizeof(uint32_t) && (op == IR_LOAD || e->plan->isa->has_mask_registers);
}

pieces gather(emitter *e, ir_type type, const address *a)
{
    pieces addresses = lane_addresses(e, a), results = {0};
    if (!has_instruction(e, IR_LOAD, type)) {
        lane_loop loop = begin_lanes(e, &addresses, 1);
        return end_lanes(e, &loop, load(e, lane_type(e, type), loop.operands[0]));
    }
    LLVMTypeRef vector = vector_type(e, type);
    EACH_PIECE (p, e)
        results.at[p] = intrinsic(e, "llvm.masked.gather", TYPES(vector, LLVMTypeOf(addresses.at[p])),
                                  VALUES(addresses.at[p], active(e, p), LLVMConstNull(vector)));
    return results;
}

void scatter(emitter *e, ir_type type, const address *a, pieces values)
{
    pieces addresses = lane_addresses(e, a);
    if (!has_instruction(e, IR_STORE, type) || a->stride == 0) {
        lane_loop loop = begin_lanes(e, (pieces[]){addresses, values}, 2);
        store(e, loop.operands[0], loop.operands[1]);
        end_lanes(e, &loop, NULL);
        return;
    }
    EACH_PIECE (p, e)
        intrinsic(e, "llvm.masked.scatter", TYPES(vector_type(e, type), LLVMTypeOf(addresses.at[p])),
                  VALUES(values.at[p], addresses.at[p], active(e, p)));
}

pieces load_singly(const emitter *e, ir_type type, int64_t stride, pieces first)
{
    pieces results = {0};
    EACH_PIECE (p, e) {
        results.at[p] = LLVMGetPoison(vector_type(e, type));
        for (uint32_t lane = 0; lane < e->plan->lanes; lane++) {
            LLVMValueRef element = load(e, lane_type(e, type), advance_by(e, first.at[p], lane * stride));
            results.at[p] = LLVMBuildInsertElement(e->b, results.at[p], element, integer(e->i32, lane), "");
        }
    }
    return results;
}

void store_singly(const emitter *e, int64_t stride, pieces first, pieces values)
{
    EACH_PIECE (p, e)
        for (uint32_t lane = 0; lane < e->plan->lanes; lane++)
            store(e, advance_by(e, first.at[p], lane * stride),
                  LLVMBuildExtractElement(e->b, values.at[p], integer(e->i32, lane), ""));
}
