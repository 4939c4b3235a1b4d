/* CUDA's keywords. Outside a CUDA source those that say where code runs mean nothing. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDA__

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

/* The first with all the warp functions. A later one would select programs' inline PTX. */
#ifdef __HIP_DEVICE_COMPILE__
#define __CUDA_ARCH__ 700
#endif
#undef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ 700

/* clang reads the device's side as HIP (tools/cc/cuda.c says why), which programs must not notice. */
#undef __HIP__
#undef __HIPCC__
#undef __HIP_DEVICE_COMPILE__
#undef SPIRV
#undef SPIRV64

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#ifdef __CUDA_ARCH__
/* A convention that the target lacks resets the function's type to the plain one, so that pointers can hold it. */
#define __global__ __attribute__((global, stdcall))
#else
#define __global__ __attribute__((global))
#endif
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, annotate("scythe.managed")))
#define __launch_bounds__(...) __attribute__((annotate("scythe.launch_bounds", __VA_ARGS__)))

/* Without lines of their own, our functions are reported at the line that calls them. */
#define SY_INLINE_ inline __attribute__((always_inline, nodebug))

#else

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define SY_INLINE_ inline

#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __maxnreg__(count)
#define CUDARTAPI
#define CUDART_CB

#define SY_DEVICE_ __device__ SY_INLINE_
#define SY_BOTH_ __host__ __device__ SY_INLINE_
/* For a function that programs often define for themselves: a template gives way to theirs. */
#define SY_YIELDING_ template <int = 0>
#define SY_UNSUPPORTED_(why) __attribute__((unavailable(why)))

#ifdef __cplusplus
#define SY_DEFAULT_(value) = value
#else
#define SY_DEFAULT_(value)
#endif

#endif
