/* Leads from the host's stand-ins, clang's stubs and shadow variables, to a module's kernels and variables. */
#ifndef CUDART_MODULES_H
#define CUDART_MODULES_H

#include "lib/cudart/errors.h"
#include <scythe/cuda_module.h>

typedef struct cuda_module cuda_module;

typedef struct {
    void *host; /* NULL until it is registered */
    cuda_module *module;
    uint32_t index; /* among the descriptor's kernels, or its variables */
    bool is_kernel;

    /* Variables only. The host's copy of a managed one is the true one, except during a launch. */
    bool is_managed;
    size_t bytes;
    _Atomic(void *) device;
} symbol;

struct cuda_module {
    const sy_cuda_module_info *info;
    cuda_module *next;
    bool has_managed;
    symbol *variables;
    symbol kernels[];
};

/* NULL if there is none. */
symbol *module_find_kernel(const void *stub);
symbol *module_find_variable(const void *shadow);

/* Where the variable is on the device, which is open; NULL if there is no room for it. */
void *variable_on_device(symbol *variable);

/* Gives every variable its first value again. The device is idle, and its regions are forgotten. */
void modules_reset(void);

#endif
