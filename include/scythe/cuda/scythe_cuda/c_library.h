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

/* C's own <stdlib.h> stays the host's, since other headers repeat parts of it. */
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <stdlib.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS

/* clang-format off */
static SY_DEVICE_ int abs(int x) { return __builtin_abs(x); }
static SY_DEVICE_ long labs(long x) { return __builtin_labs(x); }
static SY_DEVICE_ long long llabs(long long x) { return __builtin_llabs(x); }
/* clang-format on */

/* The importer refuses these two, if a kernel reaches them. */
extern "C" __device__ void *malloc(size_t) noexcept;
extern "C" __device__ void free(void *) noexcept;

#pragma clang force_cuda_host_device begin
#include <math.h>
#pragma clang force_cuda_host_device end

#include <assert.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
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
