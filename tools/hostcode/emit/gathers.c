/* Accesses at any addresses: the hardware's gathers and scatters, or else a lane at a time. */
#include "tools/hostcode/emit/addresses.h"

pieces gather(emitter *e, ir_type type, const address *a)
{
    pieces addresses = lane_addresses(e, a), results = {0};
    if (ir_type_bytes(type) < sizeof(uint32_t)) {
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
    if (ir_type_bytes(type) < sizeof(uint32_t) || !e->plan->isa->has_mask_registers || a->stride == 0) {
        lane_loop loop = begin_lanes(e, (pieces[]){addresses, values}, 2);
        store(e, loop.operands[0], loop.operands[1]);
        end_lanes(e, &loop, NULL);
        return;
    }
    EACH_PIECE (p, e)
        intrinsic(e, "llvm.masked.scatter", TYPES(vector_type(e, type), LLVMTypeOf(addresses.at[p])),
                  VALUES(values.at[p], addresses.at[p], active(e, p)));
}
