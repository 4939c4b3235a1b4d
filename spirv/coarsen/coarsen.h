/* Coarsening: one hardware thread does a small block of neighbouring work-items of one group, side by side, computing
   once what they have in common. Between barriers work-items are not ordered, so any interleaving is theirs. */
#ifndef IR_COARSEN_H
#define IR_COARSEN_H

#include "spirv/analysis/traits.h"

/* Work-items a thread, along dimensions 0 and 1. */
typedef struct {
    uint8_t x, y;
} ir_factors;

typedef struct {
    unsigned most_items; /* that a thread can do before its code or its registers grow too much; 1 forbids it */
    ir_factors factors;  /* beyond which there is nothing to gain */
    bool shares_loads;   /* in a loop, neighbours in both dimensions load the same bytes */
} ir_coarsening_advice;

/* For a stored kernel. */
ir_coarsening_advice ir_advise_coarsening(const ir_kernel *kernel, const ir_traits *traits);

/* For a kernel whose grid is lowered and whose `group_size` the factors divide. Divides that size, or else finds that
   it is not safe and changes nothing. */
void ir_coarsen(ir_kernel *kernel, ir_factors factors);

#endif
