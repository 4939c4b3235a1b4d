#include "lib/core/coarsening.h"

#include "lib/core/grid.h"

enum {
    THREADS_FOR_EACH_UNIT = 768,
    LEAST_ROW = 8, /* threads: a sector of words */
    /* A unit holds only so many groups, so smaller ones leave it short of threads. Shared loads make up for that. */
    LEAST_GROUP = 2 * IR_SUB_GROUP_SIZE,
    LEAST_SHARING_GROUP = IR_SUB_GROUP_SIZE,
};

struct bounds {
    ir_factors wanted;
    unsigned most_items;
    size_t least_threads, least_row; /* in a group */
    const size_t *span;              /* the group, or the whole grid if the groups are ours to choose */
    bool must_divide;
};

static bool may_double(const struct bounds *bounds, ir_factors factors, unsigned dimension)
{
    size_t factor = 2 * (size_t)(dimension ? factors.y : factors.x), items = 2 * (size_t)factors.x * factors.y;
    const size_t *span = bounds->span;
    if (factor > (dimension ? bounds->wanted.y : bounds->wanted.x) || items > bounds->most_items)
        return false;
    if (!bounds->must_divide)
        return span[dimension] >= factor * (dimension ? 1 : bounds->least_threads);
    if (dimension == 0 && span[1] > 1 && span[0] / factor < bounds->least_row)
        return false;
    return span[dimension] % factor == 0 && span[0] * span[1] * span[2] / items >= bounds->least_threads;
}

/* Rows first, or else as square as can be. */
static ir_factors grow(const struct bounds *bounds, bool is_square)
{
    for (ir_factors factors = NO_COARSENING;;) {
        bool widens = may_double(bounds, factors, 0), deepens = may_double(bounds, factors, 1);
        if (deepens && (!widens || (is_square && factors.y < factors.x)))
            factors.y *= 2;
        else if (widens)
            factors.x *= 2;
        else
            return factors;
    }
}

ir_factors coarsening_choose(const struct kernel *kernel, const sy_grid *grid, const device *owner,
                             const struct tuning *tuning)
{
    /* The checker must see each work-item apart. */
    if (!tuning_wants(tuning, TUNE_COARSEN, owner->info.is_gpu) || owner->backend->instrument)
        return NO_COARSENING;
    const ir_coarsening_advice *advice = &kernel->advice;
    bool uses_groups = kernel->traits.uses_groups;
    struct bounds bounds = {.wanted = tuning->factors.x ? tuning->factors : advice->factors,
                            .most_items = tuning->factors.x ? owner->info.max_group_size : advice->most_items,
                            .least_threads = 1,
                            .span = uses_groups ? grid->group : grid->global,
                            .must_divide = uses_groups};
    if (!(tuning->forced & TUNE_COARSEN)) {
        uint64_t to_spare = grid_item_count(grid) / THREADS_FOR_EACH_UNIT / owner->info.compute_units;
        bounds.most_items = to_spare < bounds.most_items ? to_spare : bounds.most_items;
        bounds.least_row = LEAST_ROW;
        bounds.least_threads = uses_groups && !advice->shares_loads ? LEAST_GROUP : LEAST_SHARING_GROUP;
    }
    return grow(&bounds, advice->shares_loads);
}
