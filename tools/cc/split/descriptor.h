/* The descriptor of <scythe/module.h> as preprocessed C, for C and CUDA sources alike. */
#ifndef SPLIT_DESCRIPTOR_H
#define SPLIT_DESCRIPTOR_H

#include "include/scythe/module.h"
#include "spirv/ir/context.h"

typedef struct {
    sy_kernel_info info;
    const char *stub;   /* a C expression, in place of the one in `info` */
    const char *symbol; /* the stub's, if other libraries may have one of that name; or else NULL */
} described_kernel;

typedef IR_LIST(described_kernel) described_kernels;

/* Declares `__scythe_module`, and `__scythe_submit` for the stubs. */
void descriptor_declare(ir_text *out);
/* Defines it, with a constructor that registers it. The `data` of host code is the name of its symbol, and that of
 * work-item code a C expression. */
void descriptor_define(ir_text *out, const char *source_path, const described_kernels *kernels,
                       const sy_image_info images[], uint32_t image_count);

#endif
