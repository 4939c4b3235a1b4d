/* How the work-items of one thread can differ. */
#ifndef IR_DIFFERENCE_H
#define IR_DIFFERENCE_H

#include "spirv/ir/ir.h"

/* A bit for each block. A kernel with more blocks is too large to gain. */
typedef uint64_t ir_block_set;
enum { IR_MOST_COARSENED_BLOCKS = 64 };

enum {
    IR_DIFFERS_IN_X = 1 << 0,
    IR_DIFFERS_IN_Y = 1 << 1,
    IR_DIFFERS = IR_DIFFERS_IN_X | IR_DIFFERS_IN_Y,
    IR_DIFFERS_BY_DATA = 1 << 2, /* not by position alone, so neighbours are no likelier to agree */
};

typedef struct {
    uint8_t *of_value; /* by id */

    /* By block id: where the ways of a branch meet again (NULL for the end of the kernel), and if the branch differs,
       the blocks before. */
    ir_block *meeting[IR_MOST_COARSENED_BLOCKS];
    ir_block_set region[IR_MOST_COARSENED_BLOCKS];

    bool parts_at_barrier; /* some may reach a barrier without the others */
} ir_difference;

/* `dimensions` is the IR_DIFFERS bits to look at. False if the work-items of this kernel may never share a thread. */
bool ir_find_difference(const ir_kernel *kernel, unsigned dimensions, ir_difference *result);

static inline ir_block_set ir_block_bit(const ir_block *block)
{
    return UINT64_C(1) << block->id;
}

static inline unsigned ir_branch_difference(const ir_difference *difference, const ir_block *block)
{
    return block->last->op == IR_BRANCH ? difference->of_value[block->last->operands[0]->id] : 0;
}

#endif
