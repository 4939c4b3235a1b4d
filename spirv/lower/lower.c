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

static bool mark_invariant_loads(const ir_lowering *lowering)
{
    return ir_mark_invariant_loads(lowering->kernel);
}

static bool tune_for_gpu(const ir_lowering *lowering)
{
    ir_kernel *kernel = lowering->kernel;
    if (!lowering->target->is_gpu)
        return false;
    ir_hoist_invariants(kernel);
    if (ir_unroll_loops(kernel))
        ir_simplify(kernel);
    if (ir_split_offsets(kernel))
        ir_simplify(kernel);
    ir_issue_loads_early(kernel);
    return true;
}

/* Each may make operations that a later one lowers, but not an earlier one. */
static bool (*const passes[])(const ir_lowering *lowering) = {
    infer_spaces,
    mark_invariant_loads,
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
    tune_for_gpu,
    ir_lower_meetings,
};

void ir_lower(ir_kernel *kernel, const ir_target *target, const ir_launch_facts *facts)
{
    for (unsigned d = 0; d < IR_DIMENSIONS; d++) {
        uint32_t size = kernel->group_size[d] = facts->group_size[d];
        kernel->most_groups[d] = facts->ids_fit_int ? INT32_MAX / (size ? size : 1) : 0;
    }
    /* Only a plain range has surplus work-items, and a kernel that uses groups never runs under one. */
    ir_launch_facts known = *facts;
    known.has_full_groups |= ir_find_traits(kernel).uses_groups;

    ir_lowering lowering = {kernel, target, &known};
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (passes[i](&lowering))
            ir_verify(kernel);
}
