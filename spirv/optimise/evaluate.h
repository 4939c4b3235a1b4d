/* Operations on constants. */
#ifndef IR_EVALUATE_H
#define IR_EVALUATE_H

#include "spirv/ir/ir.h"

/* The bits that an instruction gives for the operands' bits. False if it is not arithmetic, or if the answer is the
   device's to give, as for a library function. */
bool ir_evaluate(const ir_value *instruction, const uint64_t operands[], uint64_t *result);

static inline bool ir_is_order(const ir_value *value)
{
    return value->op >= IR_ULT && value->op <= IR_SLE;
}

static inline bool ir_is_signed_order(const ir_value *value)
{
    return value->op == IR_SLT || value->op == IR_SLE;
}

/* The constant as this comparison reads it. */
static inline __int128 ir_as_compared(const ir_value *order, const ir_value *constant)
{
    return ir_is_signed_order(order) ? (__int128)ir_sign_extend(constant->type, constant->bits) : constant->bits;
}

#endif
