/* The device sees whole groups, perhaps only a piece of the grid. The kernel must see the grid that the user gave. */
#include "spirv/ir/build.h"
#include "spirv/lower/passes.h"

typedef struct {
    const ir_launch_facts *facts;
    ir_type type; /* wide enough for any position */
} grid;

static ir_value *constant(ir_builder *b, const grid *g, uint64_t number)
{
    return ir_constant(b->kernel, g->type, number);
}

static ir_value *from_device(ir_builder *b, const grid *g, ir_op op, uint32_t dimension)
{
    return ir_resize(b, ir_position(b, op, dimension), g->type, false);
}

static ir_value *from_host(ir_builder *b, const grid *g, ir_role role, uint32_t dimension)
{
    return ir_resize(b, ir_hidden_param(b->kernel, role, dimension), g->type, false);
}

static ir_value *exact(ir_builder *b, const grid *g, ir_op op, ir_value *x, ir_value *y)
{
    ir_value *result = ir_binary(b, op, x, y);
    result->flags = IR_NO_UNSIGNED_WRAP | (g->facts->ids_fit_int ? IR_NO_SIGNED_WRAP : 0);
    return result;
}

static ir_value *position(ir_builder *b, const grid *g, ir_op op, uint32_t d)
{
    const ir_launch_facts *facts = g->facts;
    if (facts->is_linear && d > 0)
        return constant(b, g, op == IR_GLOBAL_SIZE || op == IR_GROUP_SIZE || op == IR_GROUP_COUNT);
    switch (op) {
    case IR_GROUP_SIZE:
        return facts->group_size[d] ? constant(b, g, facts->group_size[d]) : from_device(b, g, op, d);
    case IR_LOCAL_ID:
        return facts->group_size[d] == 1 ? constant(b, g, 0) : from_device(b, g, op, d);
    case IR_GROUP_COUNT:
        if (facts->global_size[d])
            return constant(b, g, (facts->global_size[d] - 1) / facts->group_size[d] + 1);
        return facts->is_whole ? from_device(b, g, op, d) : from_host(b, g, IR_ROLE_GROUP_COUNT, d);
    case IR_GROUP_ID: {
        ir_value *id = from_device(b, g, op, d);
        return facts->is_whole ? id : exact(b, g, IR_ADD, id, from_host(b, g, IR_ROLE_FIRST_GROUP, d));
    }
    case IR_GLOBAL_SIZE: {
        if (facts->global_size[d])
            return constant(b, g, facts->global_size[d]);
        if (!facts->is_whole || !facts->has_full_groups)
            return from_host(b, g, IR_ROLE_GLOBAL_SIZE, d);
        ir_value *count = position(b, g, IR_GROUP_COUNT, d);
        return exact(b, g, IR_MUL, count, position(b, g, IR_GROUP_SIZE, d));
    }
    default: {
        ir_value *group = position(b, g, IR_GROUP_ID, d);
        ir_value *first = exact(b, g, IR_MUL, group, position(b, g, IR_GROUP_SIZE, d));
        return exact(b, g, IR_ADD, first, position(b, g, IR_LOCAL_ID, d));
    }
    }
}

static ir_value *lower_position(ir_builder *b, ir_value *instruction, void *user)
{
    if (!ir_has(instruction, IR_IS_POSITION))
        return NULL;
    return ir_resize(b, position(b, user, instruction->op, instruction->dimension), IR_I64, false);
}

bool ir_lower_grid(const ir_lowering *lowering)
{
    grid g = {lowering->facts, lowering->facts->ids_fit_int ? IR_I32 : IR_I64};
    return ir_rewrite(lowering->kernel, lower_position, &g);
}

bool ir_lower_surplus(const ir_lowering *lowering)
{
    if (lowering->facts->has_full_groups)
        return false;
    ir_kernel *kernel = lowering->kernel;
    ir_builder b = ir_at_start(kernel, kernel->blocks.items[0]);
    ir_value *is_inside = ir_constant(kernel, IR_I1, true);
    for (uint32_t d = 0; d < IR_DIMENSIONS; d++) {
        if (kernel->group_size[d] == 1)
            continue;
        ir_value *id = ir_position(&b, IR_GLOBAL_ID, d);
        ir_value *fits = ir_binary(&b, IR_ULT, id, ir_position(&b, IR_GLOBAL_SIZE, d));
        is_inside = ir_binary(&b, IR_AND, is_inside, fits);
    }
    ir_block *body = ir_split_block(&b), *surplus = ir_add_block(kernel);
    ir_branch(&b, is_inside, body, surplus);
    b = ir_at_end(kernel, surplus);
    ir_return(&b);
    ir_tidy(kernel);
    return true;
}
