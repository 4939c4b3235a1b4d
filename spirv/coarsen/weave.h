/* Weaves the code of several work-items into that of one thread. */
#ifndef IR_WEAVE_H
#define IR_WEAVE_H

#include "spirv/coarsen/coarsen.h"

/* The IR_DIFFERS bits of the dimensions along which a thread's work-items are adjacent, so that they can share loads
   and merge accesses. Along the others they are interleaved, so that neighbouring threads stay neighbours. */
typedef unsigned ir_layout;

/* As ir_coarsen, and says whether it was safe. With `omits_rare` the result is only for estimates: neighbours follow
   the first of them at a branch. */
bool ir_weave(ir_kernel *kernel, ir_factors factors, ir_layout layout, bool omits_rare);

#endif
