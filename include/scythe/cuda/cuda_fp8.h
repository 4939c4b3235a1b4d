/* The 8-bit floats, for storage: E4M3, which has no infinity, and E5M2. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

/* clang-format off */
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

template <class Real> SY_BOTH_ __nv_fp8_storage_t sy_nearest_fp8_(Real x, __nv_saturation_t saturation, bool is_e4m3)
{
    const int fraction_bits = is_e4m3 ? 3 : 2, least_power = is_e4m3 ? -6 : -14, largest = is_e4m3 ? 0x7e : 0x7b;
    if (x != x)
        return 0x7f;
    Real size = fmin(fabs(x), (Real)(1 << 17));
    int power = ilogb(fmax(size, ldexp((Real)1, least_power)));
    /* The leading 1 adds to the exponent, and so does a fraction that rounds up. */
    int bits = ((power - least_power) << fraction_bits) + (int)rint(ldexp(size, fraction_bits - power));
    if (bits > largest)
        bits = largest + (saturation == __NV_NOSAT);
    return bits | (signbit(x) ? 0x80 : 0);
}

SY_BOTH_ __nv_fp8_storage_t __nv_cvt_float_to_fp8(float x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)
{
    return sy_nearest_fp8_(x, saturation, format == __NV_E4M3);
}

SY_BOTH_ __nv_fp8_storage_t __nv_cvt_double_to_fp8(double x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)
{
    return sy_nearest_fp8_(x, saturation, format == __NV_E4M3);
}

/* E5M2 is the upper byte of a half. E4M3's bits, one place lower, are a half that is 256 times too small. */
SY_BOTH_ __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits, __nv_fp8_interpretation_t format)
{
    if (format == __NV_E5M2 || (bits & 0x7f) == 0x7f)
        return {(unsigned short)(bits << 8)};
    return __half(256 * __half2float(__ushort_as_half((bits & 0x80) << 8 | (bits & 0x7f) << 7)));
}

template <__nv_fp8_interpretation_t format> struct sy_fp8_ {
    __nv_fp8_storage_t __x;

    sy_fp8_() = default;
    template <class Number> SY_BOTH_ explicit sy_fp8_(Number x) : __x(__nv_cvt_float_to_fp8((float)x, __NV_SATFINITE, format)) {}
    SY_BOTH_ explicit sy_fp8_(double x) : __x(__nv_cvt_double_to_fp8(x, __NV_SATFINITE, format)) {}
    template <class Number> SY_BOTH_ explicit operator Number() const
    {
        return (Number)__half2float(__nv_cvt_fp8_to_halfraw(__x, format));
    }
};

template <__nv_fp8_interpretation_t format> struct sy_fp8x2_ {
    __nv_fp8x2_storage_t __x;

    sy_fp8x2_() = default;
    template <class Pair> SY_BOTH_ explicit sy_fp8x2_(Pair v) : __x(sy_fp8_<format>(v.x).__x | sy_fp8_<format>(v.y).__x << 8) {}
    SY_BOTH_ explicit operator __half2() const { return {__nv_cvt_fp8_to_halfraw(__x, format), __nv_cvt_fp8_to_halfraw(__x >> 8, format)}; }
    SY_BOTH_ explicit operator float2() const { return __half22float2(operator __half2()); }
};

template <__nv_fp8_interpretation_t format> struct sy_fp8x4_ {
    __nv_fp8x4_storage_t __x;

    sy_fp8x4_() = default;
    template <class Pair> SY_BOTH_ sy_fp8x4_(Pair low, Pair high) : __x(sy_fp8x2_<format>(low).__x | (unsigned)sy_fp8x2_<format>(high).__x << 16) {}
    SY_BOTH_ explicit sy_fp8x4_(float4 v) : sy_fp8x4_(float2{v.x, v.y}, float2{v.z, v.w}) {}
    SY_BOTH_ float sy_part(int i) const { return __half2float(__nv_cvt_fp8_to_halfraw(__x >> 8 * i, format)); }
    SY_BOTH_ explicit operator float4() const { return {sy_part(0), sy_part(1), sy_part(2), sy_part(3)}; }
};
/* clang-format on */

typedef sy_fp8_<__NV_E4M3> __nv_fp8_e4m3;
typedef sy_fp8_<__NV_E5M2> __nv_fp8_e5m2;
typedef sy_fp8x2_<__NV_E4M3> __nv_fp8x2_e4m3;
typedef sy_fp8x2_<__NV_E5M2> __nv_fp8x2_e5m2;
typedef sy_fp8x4_<__NV_E4M3> __nv_fp8x4_e4m3;
typedef sy_fp8x4_<__NV_E5M2> __nv_fp8x4_e5m2;

#endif
