/* SPIR-V, the stored form of a kernel. */
#ifndef IR_SPIRV_H
#define IR_SPIRV_H

#include "spirv/ir/ir.h"

typedef struct {
    const uint32_t *words;
    size_t count;
} spirv_binary;

/* For storage: reading it gives the same kernels, with their lines, flags, names and variables. */
spirv_binary spirv_write_module(const ir_module *module);

/* One lowered kernel for an OpenCL driver, with no import. Its parameters are the kernel's, and then, if it uses
   LOCAL_MEMORY, one local pointer. */
spirv_binary spirv_write_kernel(const ir_kernel *kernel);

/* The words are untrusted: anything malformed or unknown fails, saying what and at which word. Each kernel of the
   result is tidy and verified, and nothing points into `binary`. */
ir_module *spirv_read(ir_context *context, spirv_binary binary);

#endif
