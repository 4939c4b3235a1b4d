/* The vectorisers in CPU drivers see neighbouring elements behind a sign extension, as C's `int` gives, but gather and
   scatter behind a zero extension. */
#include "spirv/analysis/ranges.h"
#include "spirv/optimise/optimise.h"

bool ir_prefer_signed_indices(ir_kernel *kernel)
{
    const ir_range *ranges = ir_find_ranges(kernel);
    bool changed = false;
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (value, block)
            if (value->op == IR_ZEXT && value->operands[0]->type == IR_I32 && ranges[value->operands[0]->id].low >= 0) {
                value->op = IR_SEXT;
                changed = true;
            }
    return changed;
}
