/* CUDA source has no name for a global id, and spells it blockIdx * blockDim + threadIdx. With that recognised, most
   kernels turn out not to use their groups, and a launch is free to choose others. */
#include "spirv/ir/build.h"
#include "spirv/optimise/optimise.h"

/* The position of which the value is the low 32 bits or all, or NULL. */
static const ir_value *position_in(const ir_value *value)
{
    while ((value->op == IR_TRUNC || value->op == IR_ZEXT) && value->type >= IR_I32 &&
           value->operands[0]->type >= IR_I32)
        value = value->operands[0];
    return ir_has(value, IR_IS_POSITION) ? value : NULL;
}

/* For a product of `op` and the group's size, in either order: its dimension, and otherwise -1. */
static int dimension_of_product(const ir_value *product, ir_op op)
{
    if (product->op != IR_MUL)
        return -1;
    const ir_value *x = position_in(product->operands[0]), *y = position_in(product->operands[1]);
    bool matches = x && y && x->dimension == y->dimension &&
                   ((x->op == op && y->op == IR_GROUP_SIZE) || (y->op == op && x->op == IR_GROUP_SIZE));
    return matches ? (int)x->dimension : -1;
}

static ir_value *recover(ir_builder *b, ir_value *value, void *user)
{
    (void)user;
    int dimension = dimension_of_product(value, IR_GROUP_COUNT);
    if (dimension >= 0)
        return ir_resize(b, ir_position(b, IR_GLOBAL_SIZE, dimension), value->type, false);
    for (unsigned side = 0; value->op == IR_ADD && side < 2; side++) {
        const ir_value *own = position_in(value->operands[side]);
        if (own && own->op == IR_LOCAL_ID &&
            dimension_of_product(value->operands[!side], IR_GROUP_ID) == (int)own->dimension)
            return ir_resize(b, ir_position(b, IR_GLOBAL_ID, own->dimension), value->type, false);
    }
    return NULL;
}

bool ir_recover_global_ids(ir_kernel *kernel)
{
    if (!ir_rewrite(kernel, recover, NULL))
        return false;
    ir_remove_dead_code(kernel);
    return true;
}
