/* Identifiers for OpenCL C, as close to the source's names as is safe. */
#ifndef IR_OPENCL_NAMES_H
#define IR_OPENCL_NAMES_H

#include "spirv/ir/context.h"

typedef IR_LIST(const char *) opencl_scope;

/* `wanted` is any text. The result is new in the scope, and is neither a word of OpenCL C or of a driver, nor one of
   the emitter's own, which start with "sy_" or with "v" and a digit. */
const char *opencl_declare(ir_context *context, opencl_scope *scope, const char *wanted);

#endif
