/* The C library in kernels. Its maths is declared for both sides at once, which brings C++'s overloads along; the
   importer knows the functions by name. */
#ifndef SCYTHE_CUDA_C_LIBRARY_H
#define SCYTHE_CUDA_C_LIBRARY_H

#include "../host_defines.h"

/* libstdc++'s <cmath> would bring these in, and what they declare is declared again later for the host alone. */
#include <cstddef>
#if __cplusplus >= 201703L && __has_include(<bits/stl_algobase.h>)
#include <bits/stl_algobase.h>
#endif

#pragma clang force_cuda_host_device begin
#include <math.h>
#include <stdlib.h>
#pragma clang force_cuda_host_device end

#include <assert.h>
#include <new>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define SY_NO_CLOCK_ SY_UNSUPPORTED_("kernels have no clock; time them with cudaEventElapsedTime")

/* clang-format off */
extern "C" {
__device__ int printf(const char *, ...);
__device__ __attribute__((noreturn)) void __assert_fail(const char *, const char *, unsigned, const char *) noexcept;
__device__ clock_t clock() noexcept SY_NO_CLOCK_;
__device__ long long clock64() SY_NO_CLOCK_;
}

static SY_DEVICE_ void *memcpy(void *to, const void *from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
static SY_DEVICE_ void *memset(void *to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }

namespace std {
using ::memcpy;
using ::memset;
using ::printf;
}
/* clang-format on */

#endif
