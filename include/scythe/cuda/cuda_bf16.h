/* nv_bfloat16 and its pair: the upper half of a float. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "host_defines.h"

SY_BOTH_ unsigned short sy_nearest_bfloat16_(float x)
{
    unsigned bits = __builtin_bit_cast(unsigned, x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#define SY_H_ __nv_bfloat16
#define SY_H2_ __nv_bfloat162
#define SY_NAMED_H_(front, back) front##bfloat16##back
#define SY_ROUND_H_(x) sy_nearest_bfloat16_(x)
#define SY_WIDEN_H_(bits) __builtin_bit_cast(float, (unsigned)(bits) << 16)
#define SY_FUSE_H_(x, y, z) fmaf(x, y, z)
#include "scythe_cuda/short_floats.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

SY_BOTH_ __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 h)
{
    return {h, h};
}

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
