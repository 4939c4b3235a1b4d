/* The rules that uniformity.c applies until they agree. */
#ifndef IR_SHAPES_H
#define IR_SHAPES_H

#include "spirv/analysis/uniformity.h"

typedef struct {
    const ir_kernel *kernel;
    const ir_wave *wave;             /* NULL for the whole group */
    const ir_uniformity *uniformity; /* what is known so far */
} ir_shape_rules;

ir_shape ir_shape_of(const ir_shape_rules *rules, const ir_value *value);
/* What is true of both. A shape that is not known yet has no spread. */
ir_shape ir_weaker_shape(ir_shape x, ir_shape y);

#endif
