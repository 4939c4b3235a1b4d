/* Which instructions' results a work-item may still need, in a tidy kernel. Leaves are never live. */
#ifndef IR_LIVENESS_H
#define IR_LIVENESS_H

#include "spirv/ir/ir.h"

typedef IR_LIST(ir_value *) ir_value_list;

/* Each list is by block id, and in the order of the values' ids. */
typedef struct {
    ir_value_list *live_in;  /* without the block's own phis and their operands */
    ir_value_list *live_out; /* with what the phis of its successors take from it */
} ir_liveness;

ir_liveness ir_find_liveness(const ir_kernel *kernel);
/* What is defined before the instruction, which is no phi, and needed after it. In the order of the ids. */
ir_value_list ir_live_across(const ir_kernel *kernel, const ir_liveness *liveness, const ir_value *instruction);

#endif
