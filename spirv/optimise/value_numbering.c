/* Computes each value once: an instruction gives way to an equal one that dominates it. */
#include "spirv/optimise/optimise.h"

typedef struct {
    ir_value **slots;
    uint32_t mask;
} table;

static bool is_swapped(const ir_value *a, const ir_value *b)
{
    return ir_has(a, IR_COMMUTES) && a->operands[0] == b->operands[1] && a->operands[1] == b->operands[0];
}

static bool is_same(const ir_value *a, const ir_value *b)
{
    if (a->op != b->op || a->type != b->type || a->bits != b->bits || ((a->flags ^ b->flags) & IR_FAST_MATH))
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (a->operands[i] != b->operands[i])
            return is_swapped(a, b);
    return true;
}

static uint32_t hash_of(const ir_value *value)
{
    uint64_t operands = 0;
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands += ir_hash(ir_has(value, IR_COMMUTES) ? 0 : i, value->operands[i]->id);
    return ir_hash(ir_hash(ir_hash(value->op, value->type), value->bits), operands);
}

/* Blocks come in the dominator tree's preorder, so an equal value that does not dominate this one will dominate no
   later one either, and gives up its slot. */
static bool number_value(table *known, ir_value *value)
{
    uint32_t i = hash_of(value) & known->mask;
    while (known->slots[i] && !is_same(known->slots[i], value))
        i = (i + 1) & known->mask;
    ir_value *earlier = known->slots[i];
    if (!earlier || !ir_dominates(earlier->block, value->block)) {
        known->slots[i] = value;
        return false;
    }
    earlier->flags &= value->flags;
    ir_replace(value, earlier);
    return true;
}

bool ir_number_values(ir_kernel *kernel)
{
    table known = {.mask = UINT32_MAX >> __builtin_clz(2 * kernel->value_count)};
    known.slots = IR_NEW(kernel->context, ir_value *, known.mask + (size_t)1);
    ir_block **preorder = IR_NEW(kernel->context, ir_block *, kernel->blocks.count);
    IR_EACH_BLOCK (block, kernel)
        preorder[block->subtree_first] = block;

    bool changed = false;
    for (uint32_t i = 0; i < kernel->blocks.count; i++)
        IR_EACH_INSTRUCTION (value, preorder[i]) {
            if (!ir_has(value, IR_IS_PURE) && !(value->op == IR_LOAD && value->flags == IR_INVARIANT))
                continue;
            for (uint32_t k = 0; k < value->operand_count; k++)
                value->operands[k] = ir_resolve(value->operands[k]);
            changed |= number_value(&known, value);
        }
    if (changed)
        ir_tidy(kernel);
    return changed;
}
