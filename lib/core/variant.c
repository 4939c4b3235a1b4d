/* Decides what a launch may assume, and finds or compiles the variant that assumes it. */
#include "lib/core/variant.h"

#include "lib/core/errors.h"
#include "lib/core/grid.h"
#include "lib/core/process.h"

#include <stdlib.h>
#include <string.h>

/* For one kernel on one device. Launches that would need more get the general variant. */
enum { MAX_SPECIAL_VARIANTS = 8 };

static const ir_launch_facts no_facts;

static ir_launch_facts find_facts(const struct shape *shape, const struct arguments *arguments, const device *owner)
{
    (void)arguments;
    ir_launch_facts facts = {.is_whole = true, .has_full_groups = true, .ids_fit_int = true};
    for (unsigned d = 0; d < IR_DIMENSIONS; d++) {
        uint64_t covered = shape->groups[d] * shape->group_size[d];
        facts.group_size[d] = shape->group_size[d];
        facts.is_whole &= shape->groups[d] <= owner->max_groups[d];
        facts.has_full_groups &= covered == shape->global[d];
        facts.ids_fit_int &= covered <= INT32_MAX;
    }
    facts.is_linear = shape->global[1] == 1 && shape->global[2] == 1;
    return facts;
}

/* Replaces the facts with none if the kernel may have no more variants. */
static const struct variant *find(const struct kernel *kernel, const struct engine *engine, ir_launch_facts *facts)
{
    const struct variant *general = NULL;
    size_t special = 0;
    for (const struct variant *variant = kernel->variants; variant; variant = variant->next) {
        if (variant->engine != engine)
            continue;
        if (memcmp(&variant->facts, facts, sizeof *facts) == 0)
            return variant;
        if (memcmp(&variant->facts, &no_facts, sizeof no_facts) == 0)
            general = variant;
        else
            special++;
    }
    if (special < MAX_SPECIAL_VARIANTS)
        return NULL;
    *facts = no_facts;
    return general;
}

struct lowering {
    struct variant *variant;
    const ir_kernel *stored;
};

static void lower(void *user)
{
    const struct lowering *lowering = user;
    struct variant *variant = lowering->variant;
    variant->kernel = ir_clone_kernel(&variant->context, lowering->stored);
    ir_lower(variant->kernel, &variant->engine->device->target, &variant->facts);
}

static bool has_role(const ir_kernel *kernel, ir_role role)
{
    for (uint32_t i = 0; i < kernel->params.count; i++)
        if (kernel->params.items[i].role == role)
            return true;
    return false;
}

static bool build(struct kernel *kernel, struct variant *variant, fault *why)
{
    struct engine *engine = variant->engine;
    if (!fault_try(why, &variant->context, lower, &(struct lowering){variant, kernel->ir}))
        return false;
    variant->has_records = has_role(variant->kernel, IR_ROLE_RECORDS);
    variant->prints = variant->has_records && kernel->traits.uses_op[IR_PRINTF];
    if (has_role(variant->kernel, IR_ROLE_MODULE_DATA) &&
        !(variant->module_data = module_place_data(kernel->module, engine, why)))
        return false;
    if (!engine->device->backend->compile(engine->device, variant->kernel, &variant->program, why))
        return false;
    /* A driver's compiler adds exit handlers when it first runs. */
    if (!atomic_exchange(&engine->has_compiled, true))
        process_watch_exit();
    return true;
}

static const struct variant *add(struct kernel *kernel, struct engine *engine, ir_launch_facts facts, fault *why)
{
    struct variant *variant = malloc(sizeof *variant);
    if (!variant) {
        fault_no_memory(why);
        return NULL;
    }
    *variant = (struct variant){.engine = engine, .facts = facts, .next = kernel->variants};
    if (!build(kernel, variant, why)) {
        ir_context_release(&variant->context);
        free(variant);
        return NULL;
    }
    kernel->variants = variant;
    return variant;
}

static const struct variant *provide(struct kernel *kernel, struct engine *engine, ir_launch_facts facts, fault *why)
{
    const struct variant *variant = find(kernel, engine, &facts);
    if (variant)
        return variant;
    pthread_mutex_lock(&kernel->module->build_lock);
    variant = find(kernel, engine, &facts);
    if (!variant)
        variant = add(kernel, engine, facts, why);
    pthread_mutex_unlock(&kernel->module->build_lock);
    return variant;
}

const struct variant *variant_general(struct kernel *kernel, struct engine *engine, fault *why)
{
    return provide(kernel, engine, no_facts, why);
}

static bool check_fit(const program *compiled, const struct shape *shape, const device *owner, fault *why)
{
    if (shape_group_items(shape) > compiled->max_group_size)
        return fault_set(why, SY_INVALID, "a group of %zu work-items is past this kernel's limit on %s, which is %zu",
                         shape_group_items(shape), owner->info.id, compiled->max_group_size);
    if (shape->local_bytes > compiled->max_local_bytes)
        return fault_set(why, SY_INVALID, "the launch asks for %zu bytes of local memory, but %s has %zu left for it",
                         shape->local_bytes, owner->info.id, compiled->max_local_bytes);
    return true;
}

const struct variant *variant_choose(struct kernel *kernel, struct engine *engine, const sy_grid *grid,
                                     const struct arguments *arguments, struct shape *shape, fault *why)
{
    const device *owner = engine->device;
    /* Only the compiled kernel can say that its registers call for smaller groups. */
    for (size_t limit = owner->info.max_group_size;;) {
        *shape = grid_shape(grid, owner, limit);
        const struct variant *variant = provide(kernel, engine, find_facts(shape, arguments, owner), why);
        if (!variant || check_fit(variant->program, shape, owner, why))
            return variant;
        limit = variant->program->max_group_size;
        if (grid->has_groups || limit == 0 || limit >= shape_group_items(shape))
            return NULL;
    }
}

void variants_free(struct kernel *kernel)
{
    for (struct variant *variant = kernel->variants, *next; variant; variant = next) {
        next = variant->next;
        variant->engine->device->backend->destroy_program(variant->engine->device, variant->program);
        ir_context_release(&variant->context);
        free(variant);
    }
}
