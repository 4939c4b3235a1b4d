/* In CUDA this declares the driver's interface, which Scythe lacks. Most programs include it only out of habit. */
#ifndef SCYTHE_CUDA_CUDA_H
#define SCYTHE_CUDA_CUDA_H

#include "host_defines.h"

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12000

#define SY_NO_DRIVER_ SY_UNSUPPORTED_("CUDA's driver API is not supported; use the runtime API of <cuda_runtime.h>")
typedef int CUresult SY_NO_DRIVER_, CUdevice SY_NO_DRIVER_, CUcontext SY_NO_DRIVER_, CUmodule SY_NO_DRIVER_;
typedef int CUfunction SY_NO_DRIVER_, CUdeviceptr SY_NO_DRIVER_;
int cuInit(unsigned flags) SY_NO_DRIVER_;

#endif
