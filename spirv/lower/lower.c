/* The order of the lowering passes. */
#include "spirv/analysis/traits.h"
#include "spirv/lower/passes.h"
#include "spirv/optimise/optimise.h"

static bool simplify(const ir_lowering *lowering)
{
    return ir_simplify(lowering->kernel);
}

static bool infer_spaces(const ir_lowering *lowering)
{
    return ir_infer_spaces(lowering->kernel);
}

/* Each may make operations that a later one lowers, but not an earlier one. */
static bool (*const passes[])(const ir_lowering *lowering) = {
    infer_spaces,
    ir_lower_reports,
    ir_lower_surplus,
    ir_lower_reductions,
    ir_lower_collectives,
    ir_lower_grid,
    ir_lower_module_data,
    ir_lower_pointer_offsets,
    ir_lower_half,
    simplify,
    ir_lower_generic_pointers,
    ir_lower_atomics,
    simplify,
    ir_lower_meetings,
};

void ir_lower(ir_kernel *kernel, const ir_target *target, const ir_launch_facts *facts)
{
    for (unsigned d = 0; d < IR_DIMENSIONS; d++)
        kernel->group_size[d] = facts->group_size[d];
    /* Only a plain range has surplus work-items, and a kernel that uses groups never runs under one. */
    ir_launch_facts known = *facts;
    known.has_full_groups |= ir_find_traits(kernel).uses_groups;

    ir_lowering lowering = {kernel, target, &known};
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (passes[i](&lowering))
            ir_verify(kernel);
}
