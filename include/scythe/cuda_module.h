/* What an object made from CUDA source holds beside its descriptor. Programs need none of this. It changes only with
   the descriptor's version. */
#ifndef SCYTHE_CUDA_MODULE_H
#define SCYTHE_CUDA_MODULE_H

#include "module.h"

typedef struct sy_cuda_kernel_info {
    const char *name;                     /* mangled */
    uint32_t shared_bytes, private_bytes; /* of its variables */
    uint32_t launch_bound;                /* 0 if there is none */
    uint32_t reserved;
} sy_cuda_kernel_info;

typedef struct sy_cuda_variable_info {
    const char *name; /* mangled */
    uint32_t index;   /* in the module */
    uint32_t is_managed;
    const void *initial; /* of a managed variable, or NULL for zeros */
} sy_cuda_variable_info;

typedef struct sy_cuda_module_info {
    const sy_module_info *module;
    const sy_cuda_kernel_info *kernels; /* as many as the module has */
    const sy_cuda_variable_info *variables;
    uint64_t variable_count;
} sy_cuda_module_info;

#pragma GCC visibility push(default)

/* Where the module's variable is on the queue's device, as device memory that cannot be freed. NULL on failure. */
struct sy_queue;
void *sy_module_variable(struct sy_queue *q, const sy_module_info *info, uint32_t index);

/* Gives the handle that clang's constructor then passes to __cudaRegisterFunction and __cudaRegisterVar. */
void **sy_cuda_module_register(const sy_cuda_module_info *info);

#pragma GCC visibility pop

#endif
