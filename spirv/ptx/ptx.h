/* PTX text for NVIDIA's driver. */
#ifndef IR_PTX_H
#define IR_PTX_H

#include "spirv/lower/lower.h"

extern const ir_target ptx_target;

typedef struct {
    unsigned capability; /* 90 for compute capability 9.0 */
} ptx_options;

/* One PTX module with an entry for each kernel. They were lowered for ptx_target, and share a context. */
const char *ptx_emit(ir_kernel *const kernels[], size_t count, const ptx_options *options);

#endif
