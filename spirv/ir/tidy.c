/* ir_tidy: the order of blocks, their predecessors and dominators, and the ids of values. */
#include "spirv/ir/build.h"

/* Depth first, with the way back kept in `dominator`, so that no depth of graph overflows the stack. A block that is
   not reached keeps IR_NO_ID. */
static void order_blocks(ir_kernel *kernel)
{
    ir_block **blocks = kernel->blocks.items, *block = blocks[0];
    uint32_t total = kernel->blocks.count, start = total;
    for (uint32_t i = 0; i < total; i++)
        blocks[i]->id = IR_NO_ID;
    block->id = 0;
    block->dominator = NULL;
    while (block) {
        /* The second successor is finished first, which puts the first one next in the order. */
        ir_block *next = block->successors[1];
        if (!next || next->id != IR_NO_ID)
            next = block->successors[0];
        if (next && next->id == IR_NO_ID) {
            next->id = 0;
            next->dominator = block;
            block = next;
        } else {
            blocks[--start] = block;
            block = block->dominator;
        }
    }
    kernel->blocks.count = total - start;
    for (uint32_t i = 0; i < kernel->blocks.count; i++) {
        blocks[i] = blocks[start + i];
        blocks[i]->id = i;
        blocks[i]->predecessors.count = 0;
        blocks[i]->dominator = NULL;
    }
}

static void link_predecessors(ir_kernel *kernel)
{
    IR_EACH_BLOCK (block, kernel) {
        if (block->successors[1] && block->successors[0] == block->successors[1]) {
            ir_builder b = ir_before(kernel, block->last);
            ir_jump(&b, block->successors[0]);
        }
        for (unsigned i = 0; i < ir_successor_count(block); i++)
            IR_PUSH(kernel->context, block->successors[i]->predecessors, block);
    }
}

static ir_block *common_dominator(ir_block *a, ir_block *b)
{
    while (a != b) {
        if (a->id > b->id)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* Cooper, Harvey and Kennedy's iteration. */
static void find_dominators(ir_kernel *kernel)
{
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, kernel) {
            ir_block *dominator = NULL;
            /* Last first: the walk up from a long chain of predecessors then happens once. */
            for (uint32_t i = block->id ? block->predecessors.count : 0; i-- > 0;) {
                ir_block *from = block->predecessors.items[i];
                if (from->id == 0 || from->dominator)
                    dominator = dominator ? common_dominator(dominator, from) : from;
            }
            changed |= block->dominator != dominator;
            block->dominator = dominator;
        }
    }
}

/* `subtree_end` first holds each subtree's size, and then the next free number in it. */
static void number_dominator_tree(ir_kernel *kernel)
{
    IR_EACH_BLOCK (block, kernel)
        block->subtree_end = 1;
    for (uint32_t i = kernel->blocks.count; i-- > 1;)
        kernel->blocks.items[i]->dominator->subtree_end += kernel->blocks.items[i]->subtree_end;
    IR_EACH_BLOCK (block, kernel) {
        block->subtree_first = 0;
        if (block->dominator) {
            block->subtree_first = block->dominator->subtree_end;
            block->dominator->subtree_end += block->subtree_end;
        }
        block->subtree_end = block->subtree_first + 1;
    }
}

/* Of several operands for one edge, as a branch with equal successors leaves, the first stays. `stamps` has a word
   for each block. */
static void drop_lost_edges(ir_value *phi, const ir_value **stamps)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        ir_block *from = phi->incoming[i];
        bool is_edge = from->id != IR_NO_ID && (from->successors[0] == phi->block || from->successors[1] == phi->block);
        if (is_edge && stamps[from->id] != phi) {
            stamps[from->id] = phi;
            phi->operands[kept] = phi->operands[i];
            phi->incoming[kept++] = from;
        }
    }
    phi->operand_count = kept;
}

static void resolve_operands(ir_kernel *kernel)
{
    const ir_value **stamps = IR_NEW(kernel->context, const ir_value *, kernel->blocks.count);
    IR_EACH_BLOCK (block, kernel) {
        IR_EACH_PHI (phi, block)
            drop_lost_edges(phi, stamps);
        IR_EACH_INSTRUCTION (instruction, block)
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                instruction->operands[i] = ir_resolve(instruction->operands[i]);
    }
}

static void number_values(ir_kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->leaves.count; i++) {
        kernel->leaves.items[i]->id = IR_NO_ID;
        kernel->leaves.items[i]->replacement = NULL;
    }
    kernel->leaves.count = kernel->value_count = 0;
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (instruction, block)
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                if (instruction->operands[i]->id == IR_NO_ID)
                    instruction->operands[i] = ir_leaf_like(kernel, instruction->operands[i]);
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (instruction, block)
            instruction->id = kernel->value_count++;
}

void ir_tidy(ir_kernel *kernel)
{
    order_blocks(kernel);
    link_predecessors(kernel);
    find_dominators(kernel);
    number_dominator_tree(kernel);
    resolve_operands(kernel);
    number_values(kernel);
}
