/* The natural loops of a tidy kernel. */
#ifndef IR_LOOPS_H
#define IR_LOOPS_H

#include "spirv/ir/ir.h"

typedef struct ir_loop {
    ir_block *header;
    struct ir_loop *parent;
    uint32_t depth;             /* 1 for an outermost loop */
    IR_LIST(ir_block *) blocks; /* in the kernel's order, with those of inner loops */
    bool has_inner_loop;
} ir_loop;

typedef struct {
    IR_LIST(ir_loop *) loops; /* inner before outer */
    ir_loop **innermost;      /* by block id; NULL outside every loop */
    uint32_t block_count;
    bool is_irreducible; /* some cycle has two entries, and is not among the loops */
} ir_loop_forest;

ir_loop_forest ir_find_loops(const ir_kernel *kernel);
/* A block added since is in no loop. */
bool ir_loop_contains(const ir_loop_forest *forest, const ir_loop *loop, const ir_block *block);

static inline bool ir_is_outside(const ir_loop_forest *forest, const ir_loop *loop, const ir_value *value)
{
    return !value->block || !ir_loop_contains(forest, loop, value->block);
}

#endif
