/* What reductions take from atomics. */
#ifndef HOSTCODE_ATOMICS_H
#define HOSTCODE_ATOMICS_H

#include "tools/hostcode/emit/emitter.h"

/* Whether other threads may see the memory. */
static inline bool is_shared(const ir_value *access)
{
    return access->operands[0]->type == IR_GLOBAL_PTR || access->operands[0]->type == IR_GENERIC_PTR;
}

/* The access, on scalars. Gives the old value, or NULL for a store. */
LLVMValueRef access_once(emitter *e, const ir_value *access, const LLVMValueRef operands[]);
/* The scalar that combines with any other to give that other. */
LLVMValueRef identity(const emitter *e, const ir_value *access);
/* One vector that stands for the values of all active lanes. */
LLVMValueRef combine_pieces(emitter *e, const ir_value *access);
LLVMValueRef combine_lanes(emitter *e, ir_op op, LLVMValueRef vector);

#endif
