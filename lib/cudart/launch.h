/* Launches, and the limits that CUDA programs expect of them. */
#ifndef CUDART_LAUNCH_H
#define CUDART_LAUNCH_H

#include "lib/cudart/streams.h"

enum {
    COMPUTE_CAPABILITY = 70, /* as __CUDA_ARCH__ has it */
    WARP_SIZE = 32,
    MOST_THREADS_IN_BLOCK = 1024,
    DEEPEST_BLOCK = 64,
    TALLEST_GRID = 65535,
    MOST_BLOCKS_ON_UNIT = 32,
};

/* These need the device open. */
int most_threads_in_block(void);
int most_threads_on_unit(void);

/* Checks the launch and copies its arguments. The caller frees the result. */
cudaError_t launch_prepare(const cudaKernelNodeParams *request, operation **result);

#endif
