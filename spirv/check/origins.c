#include "spirv/check/origins.h"

/* Also that of a null pointer, which does not stand in the way of another. */
#define NOT_YET UINT32_MAX

static uint32_t origin_of(const ir_origins *origins, const ir_value *pointer)
{
    switch (pointer->op) {
    case IR_CONSTANT:
    case IR_UNDEF:
        return NOT_YET;
    case IR_PARAM:
        return ORIGIN_FIRST_PARAM + pointer->index;
    case IR_VARIABLE:
        return (pointer->type == IR_GLOBAL_PTR ? origins->first_global : origins->first_variable) +
               pointer->variable->index;
    case IR_LOCAL_MEMORY:
        return origins->local_memory;
    case IR_PHI:
    case IR_SELECT: {
        uint32_t common = NOT_YET;
        for (uint32_t i = pointer->op == IR_SELECT; i < pointer->operand_count; i++) {
            uint32_t next = origins->of_value[pointer->operands[i]->id];
            if (next != NOT_YET)
                common = common == NOT_YET || common == next ? next : ORIGIN_UNKNOWN;
        }
        return common;
    }
    default:
        return ir_derives_pointer(pointer) ? origins->of_value[pointer->operands[0]->id] : ORIGIN_UNKNOWN;
    }
}

static bool update(const ir_origins *origins, const ir_value *value)
{
    uint32_t *origin = &origins->of_value[value->id], old = *origin;
    if (ir_is_pointer(value->type))
        *origin = origin_of(origins, value);
    return *origin != old;
}

ir_origins ir_find_origins(const ir_kernel *kernel)
{
    ir_origins origins = {.first_variable = ORIGIN_FIRST_PARAM + kernel->params.count,
                          .of_value = IR_NEW(kernel->context, uint32_t, kernel->value_count)};
    origins.local_memory = origins.first_variable + kernel->variables.count;
    origins.first_global = origins.local_memory + 1;
    origins.count = origins.first_global + kernel->module->variables.count;

    for (uint32_t id = 0; id < kernel->value_count; id++)
        origins.of_value[id] = NOT_YET;
    for (uint32_t i = 0; i < kernel->leaves.count; i++)
        update(&origins, kernel->leaves.items[i]);
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, kernel)
            IR_EACH_INSTRUCTION (value, block)
                changed |= update(&origins, value);
    }
    for (uint32_t id = 0; id < kernel->value_count; id++)
        if (origins.of_value[id] == NOT_YET)
            origins.of_value[id] = ORIGIN_UNKNOWN;
    return origins;
}
