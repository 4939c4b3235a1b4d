/* What lowering collectives and reductions asks of a device, and what the two passes share. */
#ifndef IR_COLLECTIVES_H
#define IR_COLLECTIVES_H

#include "spirv/ir/build.h"

enum {
    /* No device may offer larger groups: one word tells which sub-groups are present. */
    IR_MAX_GROUP_SIZE = 1024,
    /* The most local memory that the two passes together add to a kernel, padding included. */
    IR_COLLECTIVE_SCRATCH_BYTES = 512,
};

/* The constant that leaves every bit of the other operand as it is: -0 for a float sum, NaN for a float extreme. */
ir_value *ir_identity(ir_kernel *kernel, ir_op combine, ir_type type);

/* The mask of the lanes that the work-item's sub-group has; the last of a group may be short. */
ir_value *ir_existing_lanes(ir_builder *b);

/* The address of element `index`, an i32, of an array of `type`. */
ir_value *ir_element_address(ir_builder *b, const ir_variable *array, ir_type type, ir_value *index);

#endif
