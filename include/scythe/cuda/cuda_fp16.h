/* half and half2: IEEE binary16. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#define SY_H_ __half
#define SY_H2_ __half2
#define SY_NAMED_H_(front, back) front##half##back
#define SY_ROUND_H_(x) __builtin_bit_cast(unsigned short, (_Float16)(x))
#define SY_WIDEN_H_(bits) (float)__builtin_bit_cast(_Float16, bits)
#ifdef __CUDA_ARCH__
#define SY_FUSE_H_(x, y, z) __builtin_fmaf16((float)(x), (float)(y), (float)(z))
#else
#define SY_FUSE_H_(x, y, z) (_Float16)fma((double)(x), (double)(y), (double)(z))
#endif
#include "scythe_cuda/short_floats.h"

typedef __half half, __nv_half;
typedef __half2 half2, __nv_half2;

SY_BOTH_ __half2 __half2half2(__half h)
{
    return {h, h};
}

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
