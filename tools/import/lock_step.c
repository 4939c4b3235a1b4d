/* Works out, in the kernel itself, which lanes of a warp would run each block together on hardware with lock step.

   All of them start together. At a branch a ballot divides the mask, and where the ways are sure to join again the
   lanes take back the mask that they had before. Only the masks that are asked for are computed. */
#include "tools/import/lock_step.h"

#include "spirv/analysis/uniformity.h"
#include "spirv/ir/build.h"

typedef struct {
    ir_kernel *kernel;
    const bool *diverges;
    ir_value **masks, **ballots; /* by block id; the second is of the branch's condition */
} convergence;

static bool asks_for_mask(const ir_value *instruction)
{
    return ir_has(instruction, IR_MEETS_SUB_GROUP) && ir_is_constant(instruction->operands[0], 0);
}

/* ---- barriers ---- */

static bool is_shared_volatile(const ir_value *instruction)
{
    return (instruction->flags & IR_VOLATILE) &&
           (instruction->operands[0]->type == IR_LOCAL_PTR || instruction->operands[0]->type == IR_GENERIC_PTR);
}

static void add_barrier(ir_kernel *kernel, ir_value *before)
{
    ir_builder b = ir_before(kernel, before);
    ir_build(&b, IR_SUB_GROUP_BARRIER, IR_VOID, ir_constant(kernel, IR_I32, 0));
}

/* Each store stands between two barriers, and so does each run of loads. */
static void separate_accesses(ir_kernel *kernel, ir_block *block)
{
    ir_value *latest = NULL;
    IR_EACH_INSTRUCTION (instruction, block) {
        if (!is_shared_volatile(instruction))
            continue;
        if (!latest)
            add_barrier(kernel, instruction);
        else if (latest->op != IR_LOAD || instruction->op != IR_LOAD)
            add_barrier(kernel, latest->next);
        latest = instruction;
    }
    if (latest)
        add_barrier(kernel, latest->next);
}

/* ---- where lanes join ---- */

typedef IR_LIST(const ir_block *) block_list;

/* By block id: whether a way leads from there to `goal`, and does not pass `avoided`. */
static bool *find_ways_to(const ir_kernel *kernel, const ir_block *goal, const ir_block *avoided)
{
    bool *leads = IR_NEW(kernel->context, bool, kernel->blocks.count);
    block_list pending = {0};
    IR_PUSH(kernel->context, pending, goal);
    while (pending.count > 0) {
        const ir_block *block = pending.items[--pending.count];
        for (uint32_t i = 0; i < block->predecessors.count; i++) {
            const ir_block *from = block->predecessors.items[i];
            if (!leads[from->id] && from != avoided)
                IR_PUSH(kernel->context, pending, from);
            leads[from->id] = true;
        }
    }
    return leads;
}

/* Whether a lane that runs `above` then runs `block` exactly once, unless it returns on the way and does no more. */
static bool follows_once(const ir_kernel *kernel, const ir_block *block, const ir_block *above)
{
    const bool *is_between = find_ways_to(kernel, block, above);
    if (is_between[block->id])
        return false;
    IR_EACH_BLOCK (from, kernel)
        for (unsigned i = 0; is_between[from->id] && i < ir_successor_count(from); i++) {
            const ir_block *to = from->successors[i];
            if (to == above || !(to == block || is_between[to->id] || to->first->op == IR_RETURN))
                return false;
        }
    return true;
}

static ir_block *counterpart(const ir_kernel *kernel, const ir_block *block)
{
    ir_block *above = block->dominator;
    while (above && !follows_once(kernel, block, above))
        above = above->dominator;
    return above;
}

/* ---- masks ---- */

static ir_value *mask_of(const convergence *c, ir_block *block);

static ir_value *mask_on_edge(const convergence *c, ir_block *from, const ir_block *to)
{
    ir_value *mask = mask_of(c, from);
    if (from->last->op != IR_BRANCH || !c->diverges[from->id])
        return mask;
    ir_builder b = ir_before(c->kernel, from->last);
    if (!c->ballots[from->id])
        c->ballots[from->id] = ir_build(&b, IR_BALLOT, IR_I32, mask, from->last->operands[0]);
    return to == from->successors[0] ? c->ballots[from->id] : ir_binary(&b, IR_XOR, mask, c->ballots[from->id]);
}

static ir_value *mask_of(const convergence *c, ir_block *block)
{
    if (c->masks[block->id])
        return c->masks[block->id];
    ir_block *above = counterpart(c->kernel, block);
    if (above)
        return c->masks[block->id] = mask_of(c, above);
    ir_value *phi = c->masks[block->id] = ir_phi(c->kernel, block, IR_I32);
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        ir_block *from = block->predecessors.items[i];
        ir_phi_add(c->kernel, phi, mask_on_edge(c, from, block), from);
    }
    return phi;
}

void keep_lock_step(ir_kernel *kernel)
{
    IR_LIST(ir_value *) askers = {0};
    IR_EACH_BLOCK (block, kernel) {
        separate_accesses(kernel, block);
        IR_EACH_INSTRUCTION (instruction, block)
            if (asks_for_mask(instruction))
                IR_PUSH(kernel->context, askers, instruction);
    }
    if (askers.count == 0)
        return;
    ir_tidy(kernel);

    convergence c = {kernel, ir_find_uniformity(kernel).diverges,
                     IR_NEW(kernel->context, ir_value *, kernel->blocks.count),
                     IR_NEW(kernel->context, ir_value *, kernel->blocks.count)};
    c.masks[0] = ir_constant(kernel, IR_I32, UINT32_MAX);
    for (uint32_t i = 0; i < askers.count; i++)
        askers.items[i]->operands[0] = mask_of(&c, askers.items[i]->block);
    ir_tidy(kernel);
}
