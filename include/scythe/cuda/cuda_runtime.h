/* Scythe's own CUDA runtime. scythe-cc includes this at the top of every CUDA source. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#pragma GCC system_header

#include "cuda_runtime_api.h"
#include "scythe_cuda/unsupported.h"

#ifdef __cplusplus
#include "scythe_cuda/typed_calls.h"
#endif

#ifdef __CUDA__
#include "scythe_cuda/atomics.h"
#include "scythe_cuda/c_library.h"
#include "scythe_cuda/integers.h"
#include "scythe_cuda/maths.h"
#include "scythe_cuda/rounding.h"
#include "scythe_cuda/threads.h"
#include "scythe_cuda/warps.h"
#endif

#endif
