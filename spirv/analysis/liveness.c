/* Walks back from each use to the definition, one value at a time. */
#include "spirv/analysis/liveness.h"

typedef struct {
    const ir_block *block;
    bool is_at_end; /* a phi's use, on the edge out of the block */
} use;

typedef IR_LIST(use) use_list;

static use_list *find_distant_uses(const ir_kernel *kernel)
{
    use_list *uses = IR_NEW(kernel->context, use_list, kernel->value_count);
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (user, block)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                const ir_value *operand = user->operands[i];
                bool is_phi = user->op == IR_PHI;
                if (operand->block && (is_phi || operand->block != block))
                    IR_PUSH(kernel->context, uses[operand->id], (use){is_phi ? user->incoming[i] : block, is_phi});
            }
    return uses;
}

/* Values are added in order, so one that is there already is last. */
static bool add_once(ir_context *context, ir_value_list *list, ir_value *value)
{
    if (list->count && list->items[list->count - 1] == value)
        return false;
    IR_PUSH(context, *list, value);
    return true;
}

static void spread_back(ir_context *context, ir_liveness *liveness, ir_value *value, use_list *pending)
{
    while (pending->count) {
        use next = pending->items[--pending->count];
        const ir_block *block = next.block;
        if (next.is_at_end && !add_once(context, &liveness->live_out[block->id], value))
            continue;
        if (block == value->block || !add_once(context, &liveness->live_in[block->id], value))
            continue;
        for (uint32_t i = 0; i < block->predecessors.count; i++)
            IR_PUSH(context, *pending, (use){block->predecessors.items[i], true});
    }
}

ir_liveness ir_find_liveness(const ir_kernel *kernel)
{
    ir_liveness liveness = {
        .live_in = IR_NEW(kernel->context, ir_value_list, kernel->blocks.count),
        .live_out = IR_NEW(kernel->context, ir_value_list, kernel->blocks.count),
    };
    use_list *uses = find_distant_uses(kernel);
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (value, block)
            spread_back(kernel->context, &liveness, value, &uses[value->id]);
    return liveness;
}

ir_value_list ir_live_across(const ir_kernel *kernel, const ir_liveness *liveness, const ir_value *instruction)
{
    const ir_block *block = instruction->block;
    bool *is_needed = IR_NEW(kernel->context, bool, kernel->value_count);
    const ir_value_list *in = &liveness->live_in[block->id], *out = &liveness->live_out[block->id];
    for (uint32_t i = 0; i < out->count; i++)
        is_needed[out->items[i]->id] = true;
    for (const ir_value *later = instruction->next; later; later = later->next)
        for (uint32_t i = 0; i < later->operand_count; i++)
            is_needed[later->operands[i]->id] = true;

    ir_value_list live = {0};
    for (uint32_t i = 0; i < in->count; i++)
        if (is_needed[in->items[i]->id])
            IR_PUSH(kernel->context, live, in->items[i]);
    for (ir_value *earlier = block->first; earlier != instruction; earlier = earlier->next)
        if (is_needed[earlier->id])
            IR_PUSH(kernel->context, live, earlier);
    return live;
}
