/* Keeps kernels with barriers away from a fault in how PoCL turns a group into loops. */
#include "lib/opencl/opencl.h"
#include "spirv/analysis/traits.h"
#include "spirv/ir/build.h"
#include "spirv/lower/passes.h"

static ir_value *group_size(ir_builder *b, uint32_t dimension)
{
    uint32_t known = b->kernel->group_size[dimension];
    return known ? ir_constant(b->kernel, IR_I64, known) : ir_hidden_param(b->kernel, IR_ROLE_GROUP_SIZE, dimension);
}

static ir_value *place_in_row(ir_builder *b, ir_value *instruction, void *user)
{
    (void)user;
    if (instruction->op == IR_GROUP_SIZE)
        return group_size(b, instruction->dimension);
    if (instruction->op != IR_LOCAL_ID)
        return NULL;
    ir_value *id = ir_position(b, IR_LOCAL_ID, 0);
    for (uint32_t d = 0; d < instruction->dimension; d++)
        id = ir_binary(b, IR_UDIV, id, group_size(b, d));
    return ir_binary(b, IR_UREM, id, group_size(b, instruction->dimension));
}

/* Where a barrier follows a branch, PoCL runs the first work-item apart and then at least one more of its row, even if
   the row has no more. So a group that may be one work-item wide is laid out as a single row. */
static bool flatten_group(ir_kernel *kernel)
{
    uint32_t *size = kernel->group_size;
    if (size[0] > 1 || size[1] * size[2] == 1)
        return false;
    ir_rewrite(kernel, place_in_row, NULL);
    if (size[0]) {
        size[0] = size[1] * size[2];
        size[1] = size[2] = 1;
    }
    return true;
}

bool opencl_mend_groups(const opencl_device *d, ir_kernel *kernel)
{
    if (!d->is_pocl || !ir_find_traits(kernel).uses_op[IR_BARRIER])
        return false;
    return flatten_group(kernel);
}
