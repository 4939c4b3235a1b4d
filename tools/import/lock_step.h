/* What old CUDA code expects of a warp, spelled out for devices that promise no lock step. */
#ifndef IMPORT_LOCK_STEP_H
#define IMPORT_LOCK_STEP_H

#include "spirv/ir/ir.h"

/* Puts sub-group barriers round the volatile accesses to local memory, and gives each sub-group operation whose mask
   is the constant 0 the mask of the lanes that reach it together. The kernel is tidy, and its spaces are inferred. */
void keep_lock_step(ir_kernel *kernel);

#endif
