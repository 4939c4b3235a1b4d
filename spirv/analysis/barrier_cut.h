/* The points of a tidy kernel at which a work-item may be suspended, and what it must keep while it is. */
#ifndef IR_BARRIER_CUT_H
#define IR_BARRIER_CUT_H

#include "spirv/analysis/liveness.h"

typedef struct {
    ir_value *meeting;
    ir_value_list live; /* across it: not its result, and its operands only if they are needed later */
} ir_cut_point;

typedef struct {
    IR_LIST(ir_cut_point) points; /* in the kernel's order */
    ir_value_list kept;           /* all that lives across any point, each once */
    bool *is_kept;                /* by value id */
} ir_barrier_cut;

/* Cuts at each instruction that has any of `properties`: IR_MEETS_GROUP, IR_MEETS_SUB_GROUP or both. */
ir_barrier_cut ir_cut_at_barriers(const ir_kernel *kernel, unsigned properties);

#endif
