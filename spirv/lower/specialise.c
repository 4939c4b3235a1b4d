/* What a launch knows of its arguments and its size becomes part of the kernel, for the optimiser to use. */
#include "spirv/lower/passes.h"

static void note_grid(ir_kernel *kernel, const ir_launch_facts *facts)
{
    for (unsigned d = 0; d < IR_DIMENSIONS; d++) {
        kernel->group_size[d] = facts->group_size[d];
        uint64_t items = facts->global_size[d] ? facts->global_size[d] : INT32_MAX;
        if (facts->ids_fit_int)
            kernel->most_groups[d] = (items - 1) / (facts->group_size[d] ? facts->group_size[d] : 1) + 1;
    }
}

bool ir_specialise(const ir_lowering *lowering)
{
    ir_kernel *kernel = lowering->kernel;
    const ir_launch_facts *facts = lowering->facts;
    note_grid(kernel, facts);
    for (uint32_t i = 0; i < kernel->params.count && i < IR_SPECIALISED_PARAMS; i++) {
        ir_param *param = &kernel->params.items[i];
        param->is_restrict |= facts->separate >> i & 1;
        param->pointee_align = facts->aligned >> i & 1 ? IR_WIDE_ALIGN : 0;
        if (facts->constant >> i & 1)
            ir_replace(ir_param_value(kernel, i), ir_constant(kernel, param->type, facts->arguments[i]));
    }
    /* Ours to place, and so neighbours in local arrays can be one access. */
    for (uint32_t i = 0; i < kernel->variables.count; i++) {
        ir_variable *variable = kernel->variables.items[i];
        if (variable->space == IR_LOCAL_PTR && variable->size % IR_WIDE_ALIGN == 0 && variable->align < IR_WIDE_ALIGN &&
            (facts->transforms & IR_SPLIT_OFFSETS))
            variable->align = IR_WIDE_ALIGN;
    }
    ir_tidy(kernel);
    return true;
}
