/* OpenCL C for a program that has no Scythe. */
#ifndef SPLIT_STANDALONE_H
#define SPLIT_STANDALONE_H

#include "spirv/ir/ir.h"

/* Lowers the module's kernels, and writes them with a note on how to call each. */
const char *standalone_opencl(ir_module *module, bool is_cuda);

#endif
