#include "spirv/analysis/loops.h"

typedef IR_LIST(ir_block *) block_list;

static ir_loop *outermost(ir_loop *loop)
{
    while (loop->parent)
        loop = loop->parent;
    return loop;
}

static void push_predecessors(ir_context *context, block_list *work, const ir_block *block)
{
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        IR_PUSH(context, *work, block->predecessors.items[i]);
}

/* Walks back from the latches in `work`. Inner loops are already known, and are stepped over by their headers. */
static void claim_body(ir_context *context, ir_loop_forest *forest, ir_loop *loop, block_list *work)
{
    forest->innermost[loop->header->id] = loop;
    while (work->count) {
        ir_block *block = work->items[--work->count];
        if (!forest->innermost[block->id]) {
            forest->innermost[block->id] = loop;
            push_predecessors(context, work, block);
            continue;
        }
        ir_loop *inner = outermost(forest->innermost[block->id]);
        if (inner != loop) {
            inner->parent = loop;
            loop->has_inner_loop = true;
            push_predecessors(context, work, inner->header);
        }
    }
}

ir_loop_forest ir_find_loops(const ir_kernel *kernel)
{
    ir_context *context = kernel->context;
    ir_loop_forest forest = {.innermost = IR_NEW(context, ir_loop *, kernel->blocks.count),
                             .block_count = kernel->blocks.count};
    block_list work = {0};
    for (uint32_t id = kernel->blocks.count; id-- > 0;) {
        ir_block *header = kernel->blocks.items[id];
        for (uint32_t i = 0; i < header->predecessors.count; i++) {
            ir_block *from = header->predecessors.items[i];
            if (ir_dominates(header, from))
                IR_PUSH(context, work, from);
            else if (from->id > id)
                forest.is_irreducible = true;
        }
        if (work.count) {
            ir_loop *loop = IR_NEW(context, ir_loop, 1);
            loop->header = header;
            claim_body(context, &forest, loop, &work);
            IR_PUSH(context, forest.loops, loop);
        }
    }
    for (uint32_t i = forest.loops.count; i-- > 0;) {
        ir_loop *loop = forest.loops.items[i];
        loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
    }
    IR_EACH_BLOCK (block, kernel)
        for (ir_loop *loop = forest.innermost[block->id]; loop; loop = loop->parent)
            IR_PUSH(context, loop->blocks, block);
    return forest;
}

bool ir_loop_contains(const ir_loop_forest *forest, const ir_loop *loop, const ir_block *block)
{
    const ir_loop *around = block->id < forest->block_count ? forest->innermost[block->id] : NULL;
    while (around && around->depth > loop->depth)
        around = around->parent;
    return around == loop;
}
