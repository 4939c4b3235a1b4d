/* Operations on constants. */
#ifndef IR_EVALUATE_H
#define IR_EVALUATE_H

#include "spirv/ir/ir.h"

/* The bits that an instruction gives for the operands' bits. False if it is not arithmetic, or if the answer is the
   device's to give, as for a library function. */
bool ir_evaluate(const ir_value *instruction, const uint64_t operands[], uint64_t *result);

#endif
