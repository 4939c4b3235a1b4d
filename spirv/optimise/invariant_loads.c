/* Follows each pointer back to the parameters that it may come from, to find memory that the kernel only reads. */
#include "spirv/optimise/optimise.h"

/* A bit for each parameter, and these. */
typedef uint64_t origins;
enum { TRACKED_PARAMS = 60 };
#define CONSTANT_DATA (UINT64_C(1) << 61)
#define OTHER_VARIABLE (UINT64_C(1) << 62)
#define ANYWHERE (UINT64_C(1) << 63)

static origins origins_of(const origins found[], const ir_value *pointer)
{
    if (pointer->type == IR_LOCAL_PTR || pointer->type == IR_PRIVATE_PTR)
        return OTHER_VARIABLE;
    switch (pointer->op) {
    case IR_CONSTANT:
    case IR_UNDEF:
        return 0;
    case IR_PARAM:
        return pointer->index < TRACKED_PARAMS ? UINT64_C(1) << pointer->index : ANYWHERE;
    case IR_VARIABLE:
        return pointer->variable->is_constant ? CONSTANT_DATA : ANYWHERE;
    case IR_PTR_ADD:
    case IR_SPACE_CAST:
    case IR_SELECT:
    case IR_PHI: {
        origins all = 0;
        for (uint32_t i = 0; i < pointer->operand_count; i++)
            all |= found[pointer->operands[i]->id];
        return all;
    }
    default:
        return ANYWHERE;
    }
}

static const origins *find_origins(const ir_kernel *kernel)
{
    origins *found = IR_NEW(kernel->context, origins, kernel->value_count);
    for (uint32_t i = 0; i < kernel->leaves.count; i++)
        if (ir_is_pointer(kernel->leaves.items[i]->type))
            found[i] = origins_of(found, kernel->leaves.items[i]);
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, kernel)
            IR_EACH_INSTRUCTION (value, block) {
                origins now = ir_is_pointer(value->type) ? origins_of(found, value) : 0;
                changed |= now != found[value->id];
                found[value->id] = now;
            }
    }
    return found;
}

static origins find_unwritten(const ir_kernel *kernel, const origins found[])
{
    origins written = 0, unwritten = CONSTANT_DATA;
    bool is_ordered = false;
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (value, block) {
            if (ir_has(value, IR_WRITES))
                written |= found[value->operands[0]->id] & ~OTHER_VARIABLE;
            is_ordered |= value->op == IR_FENCE;
        }
    /* A fence may be there to see what the host or another launch writes meanwhile. */
    if ((written & ANYWHERE) || is_ordered)
        return unwritten;
    for (uint32_t i = 0; i < kernel->params.count && i < TRACKED_PARAMS; i++)
        if (!written || (kernel->params.items[i].is_restrict && !(written >> i & 1)))
            unwritten |= UINT64_C(1) << i;
    return unwritten;
}

bool ir_mark_invariant_loads(ir_kernel *kernel)
{
    const origins *found = find_origins(kernel);
    origins unwritten = find_unwritten(kernel, found);
    bool changed = false;
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (value, block)
            if (value->op == IR_LOAD && !value->flags && value->operands[0]->type == IR_GLOBAL_PTR &&
                !(found[value->operands[0]->id] & ~unwritten)) {
                value->flags = IR_INVARIANT;
                changed = true;
            }
    return changed;
}
