/* A 16-bit float type with its pair and their functions. <cuda_fp16.h> and <cuda_bf16.h> each include this once, with:

   SY_H_, SY_H2_            the two types
   SY_NAMED_H_(front, back) a function's name with the type's short name in the middle
   SY_ROUND_H_(x)           the bits nearest to a float or a double
   SY_WIDEN_H_(bits)        their value as a float
   SY_FUSE_H_(x, y, z)      x * y + z of three such values, as a float that rounds to the right bits */
#include "../cuda_runtime.h"

#include <math.h>
#include <type_traits>

/* clang-format off */
#define SY_RAW_OF_(Value) SY_RAW_PASTED_(Value)
#define SY_RAW_PASTED_(Value) Value##_raw

struct SY_RAW_OF_(SY_H_) { unsigned short x; };
struct __align__(4) SY_RAW_OF_(SY_H2_) { unsigned short x, y; };

struct SY_H_ {
    unsigned short __x;

    SY_H_() = default;
    SY_BOTH_ constexpr SY_H_(SY_RAW_OF_(SY_H_) raw) : __x(raw.x) {}
    SY_BOTH_ SY_H_(float x) : __x(SY_ROUND_H_(x)) {}
    SY_BOTH_ SY_H_(double x) : __x(SY_ROUND_H_(x)) {}
    template <class Integer, class = typename std::enable_if<std::is_integral<Integer>::value>::type>
    SY_BOTH_ SY_H_(Integer x) : __x(SY_ROUND_H_((float)x)) {}
    SY_BOTH_ operator float() const { return SY_WIDEN_H_(__x); }
    SY_BOTH_ operator SY_RAW_OF_(SY_H_)() const { return {__x}; }
};

struct __align__(4) SY_H2_ {
    SY_H_ x, y;

    SY_H2_() = default;
    SY_BOTH_ constexpr SY_H2_(SY_H_ low, SY_H_ high) : x(low), y(high) {}
    SY_BOTH_ SY_H2_(SY_RAW_OF_(SY_H2_) raw) { x.__x = raw.x, y.__x = raw.y; }
    SY_BOTH_ operator SY_RAW_OF_(SY_H2_)() const { return {x.__x, y.__x}; }
};

/* ---- conversions ---- */

SY_BOTH_ SY_H_ SY_NAMED_H_(__float2, )(float x) { return x; }
SY_BOTH_ SY_H_ SY_NAMED_H_(__float2, _rn)(float x) { return x; }
SY_BOTH_ SY_H_ SY_NAMED_H_(__double2, )(double x) { return x; }
SY_BOTH_ float SY_NAMED_H_(__, 2float)(SY_H_ x) { return x; }
SY_BOTH_ SY_H2_ SY_NAMED_H_(__float2, 2_rn)(float x) { return {x, x}; }
SY_BOTH_ SY_H2_ SY_NAMED_H_(__floats2, 2_rn)(float x, float y) { return {x, y}; }
SY_BOTH_ SY_H2_ SY_NAMED_H_(__float22, 2_rn)(float2 v) { return {v.x, v.y}; }
SY_BOTH_ float2 SY_NAMED_H_(__, 22float2)(SY_H2_ v) { return {v.x, v.y}; }
SY_BOTH_ SY_H2_ SY_NAMED_H_(make_, 2)(SY_H_ x, SY_H_ y) { return {x, y}; }
SY_BOTH_ SY_H2_ SY_NAMED_H_(__halves2, 2)(SY_H_ x, SY_H_ y) { return {x, y}; }
SY_BOTH_ SY_H_ SY_NAMED_H_(__low2, )(SY_H2_ v) { return v.x; }
SY_BOTH_ SY_H_ SY_NAMED_H_(__high2, )(SY_H2_ v) { return v.y; }
SY_BOTH_ SY_H2_ SY_NAMED_H_(__low2, 2)(SY_H2_ v) { return {v.x, v.x}; }
SY_BOTH_ SY_H2_ SY_NAMED_H_(__high2, 2)(SY_H2_ v) { return {v.y, v.y}; }
SY_BOTH_ SY_H2_ SY_NAMED_H_(__lows2, 2)(SY_H2_ a, SY_H2_ b) { return {a.x, b.x}; }
SY_BOTH_ SY_H2_ SY_NAMED_H_(__highs2, 2)(SY_H2_ a, SY_H2_ b) { return {a.y, b.y}; }
SY_BOTH_ SY_H2_ __lowhigh2highlow(SY_H2_ v) { return {v.y, v.x}; }
SY_BOTH_ float __low2float(SY_H2_ v) { return v.x; }
SY_BOTH_ float __high2float(SY_H2_ v) { return v.y; }
SY_BOTH_ short SY_NAMED_H_(__, _as_short)(SY_H_ x) { return x.__x; }
SY_BOTH_ unsigned short SY_NAMED_H_(__, _as_ushort)(SY_H_ x) { return x.__x; }
SY_BOTH_ SY_H_ SY_NAMED_H_(__ushort_as_, )(unsigned short bits) { return SY_RAW_OF_(SY_H_){bits}; }
SY_BOTH_ SY_H_ SY_NAMED_H_(__short_as_, )(short bits) { return SY_RAW_OF_(SY_H_){(unsigned short)bits}; }

/* The next bit pattern is further from zero. */
SY_BOTH_ SY_H_ SY_NAMED_H_(sy_directed_, _)(float x, bool is_outward)
{
    SY_H_ nearest = x;
    nearest.__x += is_outward ? fabsf(nearest) < fabsf(x) : -(fabsf(nearest) > fabsf(x));
    return nearest;
}
SY_BOTH_ SY_H_ SY_NAMED_H_(__float2, _rz)(float x) { return SY_NAMED_H_(sy_directed_, _)(x, false); }
SY_BOTH_ SY_H_ SY_NAMED_H_(__float2, _ru)(float x) { return SY_NAMED_H_(sy_directed_, _)(x, x > 0); }
SY_BOTH_ SY_H_ SY_NAMED_H_(__float2, _rd)(float x) { return SY_NAMED_H_(sy_directed_, _)(x, x < 0); }

/* ---- arithmetic: a float holds these exactly enough that rounding twice does no harm ---- */

#define SY_H_UNARY_(name, pair_name, result) \
    SY_BOTH_ SY_H_ name(SY_H_ h) { float x = h; return result; } \
    SY_BOTH_ SY_H2_ pair_name(SY_H2_ v) { return {name(v.x), name(v.y)}; }
#define SY_H_BINARY_(name, suffix, result) \
    SY_BOTH_ SY_H_ name##suffix(SY_H_ a, SY_H_ b) { float x = a, y = b; return result; } \
    SY_BOTH_ SY_H2_ name##2##suffix(SY_H2_ a, SY_H2_ b) { return {name##suffix(a.x, b.x), name##suffix(a.y, b.y)}; }
#define SY_H_FUSED_(suffix, result) \
    SY_BOTH_ SY_H_ __hfma##suffix(SY_H_ a, SY_H_ b, SY_H_ c) { float x = SY_FUSE_H_(a, b, c); return result; } \
    SY_BOTH_ SY_H2_ __hfma2##suffix(SY_H2_ a, SY_H2_ b, SY_H2_ c) \
    { \
        return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
    }
#define SY_H_OPERATOR_(Value, op, name) \
    SY_YIELDING_ SY_BOTH_ Value operator op(const Value &a, const Value &b) { return name(a, b); } \
    SY_YIELDING_ SY_BOTH_ Value &operator op##=(Value &a, const Value &b) { return a = name(a, b); }
#define SY_H_ARITHMETIC_(name, op) \
    SY_H_BINARY_(name, , x op y) SY_H_BINARY_(name, _rn, x op y) SY_H_BINARY_(name, _sat, fminf(fmaxf(x op y, 0), 1)) \
    SY_H_OPERATOR_(SY_H_, op, name) SY_H_OPERATOR_(SY_H2_, op, name##2)

SY_H_ARITHMETIC_(__hadd, +) SY_H_ARITHMETIC_(__hsub, -) SY_H_ARITHMETIC_(__hmul, *) SY_H_ARITHMETIC_(__hdiv, /)
SY_H_BINARY_(__hmin, , fminf(x, y)) SY_H_BINARY_(__hmin, _nan, x != x || y != y ? NAN : fminf(x, y))
SY_H_BINARY_(__hmax, , fmaxf(x, y)) SY_H_BINARY_(__hmax, _nan, x != x || y != y ? NAN : fmaxf(x, y))
SY_H_FUSED_(, x) SY_H_FUSED_(_sat, fminf(fmaxf(x, 0), 1)) SY_H_FUSED_(_relu, x < 0 ? 0 : x)
SY_BOTH_ SY_H2_ __h2div(SY_H2_ a, SY_H2_ b) { return __hdiv2(a, b); }

SY_H_UNARY_(__hneg, __hneg2, -x)        SY_H_UNARY_(__habs, __habs2, fabsf(x))
SY_H_UNARY_(hceil, h2ceil, ceilf(x))    SY_H_UNARY_(hfloor, h2floor, floorf(x))
SY_H_UNARY_(hrint, h2rint, rintf(x))    SY_H_UNARY_(htrunc, h2trunc, truncf(x))
SY_H_UNARY_(hsqrt, h2sqrt, sqrtf(x))    SY_H_UNARY_(hrsqrt, h2rsqrt, 1 / sqrtf(x))
SY_H_UNARY_(hsin, h2sin, sinf(x))       SY_H_UNARY_(hcos, h2cos, cosf(x))
SY_H_UNARY_(hexp, h2exp, expf(x))       SY_H_UNARY_(hlog, h2log, logf(x))
SY_H_UNARY_(hexp2, h2exp2, exp2f(x))    SY_H_UNARY_(hlog2, h2log2, log2f(x))
SY_H_UNARY_(hexp10, h2exp10, exp10f(x)) SY_H_UNARY_(hlog10, h2log10, log10f(x))
SY_H_UNARY_(hrcp, h2rcp, 1 / x)         SY_H_UNARY_(htanh, h2tanh, tanhf(x))
SY_H_UNARY_(htanh_approx, h2tanh_approx, tanhf(x))

SY_BOTH_ SY_H_ operator+(const SY_H_ &h) { return h; }
SY_BOTH_ SY_H_ operator-(const SY_H_ &h) { return __hneg(h); }
SY_BOTH_ SY_H2_ operator-(const SY_H2_ &v) { return __hneg2(v); }
SY_BOTH_ SY_H_ &operator++(SY_H_ &h) { return h += SY_H_(1); }
SY_BOTH_ SY_H_ &operator--(SY_H_ &h) { return h -= SY_H_(1); }
SY_BOTH_ SY_H_ operator++(SY_H_ &h, int) { SY_H_ old = h; ++h; return old; }
SY_BOTH_ SY_H_ operator--(SY_H_ &h, int) { SY_H_ old = h; --h; return old; }

/* ---- comparisons; those that end in u also hold for a NaN ---- */

#define SY_H_TEST_(name, result) \
    SY_BOTH_ bool __h##name(SY_H_ a, SY_H_ b) { float x = a, y = b; return result; } \
    SY_BOTH_ SY_H2_ __h##name##2(SY_H2_ a, SY_H2_ b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
    SY_BOTH_ bool __hb##name##2(SY_H2_ a, SY_H2_ b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
#define SY_H_COMPARISON_(name, op) \
    SY_H_TEST_(name, x op y && x == x && y == y) SY_H_TEST_(name##u, x op y || x != x || y != y) \
    SY_YIELDING_ SY_BOTH_ bool operator op(const SY_H_ &a, const SY_H_ &b) { return (float)a op (float)b; } \
    SY_YIELDING_ SY_BOTH_ bool operator op(const SY_H2_ &a, const SY_H2_ &b) { return a.x op b.x && a.y op b.y; }

SY_H_COMPARISON_(eq, ==) SY_H_COMPARISON_(lt, <) SY_H_COMPARISON_(gt, >)
SY_H_COMPARISON_(ne, !=) SY_H_COMPARISON_(le, <=) SY_H_COMPARISON_(ge, >=)
SY_BOTH_ bool __hisnan(SY_H_ h) { return h != h; }
SY_BOTH_ SY_H2_ __hisnan2(SY_H2_ v) { return {__hisnan(v.x), __hisnan(v.y)}; }
SY_BOTH_ int __hisinf(SY_H_ h) { return ((float)h == INFINITY) - ((float)h == -INFINITY); }

/* ---- only in kernels ---- */

#ifdef __CUDA__

#define SY_H_TO_INTEGER_(Integer, name, mode) \
    SY_YIELDING_ SY_BOTH_ Integer SY_NAMED_H_(__, 2##name##_##mode)(SY_H_ h) { return sy_to_integer_<sy_##mode##_, Integer>((float)h); }
#define SY_H_INTEGER_(Integer, name) \
    SY_H_TO_INTEGER_(Integer, name, rn) SY_H_TO_INTEGER_(Integer, name, rz) SY_H_TO_INTEGER_(Integer, name, ru) \
    SY_H_TO_INTEGER_(Integer, name, rd) SY_BOTH_ SY_H_ SY_NAMED_H_(__##name##2, _rn)(Integer x) { return x; }
SY_H_INTEGER_(short, short) SY_H_INTEGER_(int, int) SY_H_INTEGER_(long long, ll)
SY_H_INTEGER_(unsigned short, ushort) SY_H_INTEGER_(unsigned, uint) SY_H_INTEGER_(unsigned long long, ull)

#define SY_H_ATOMIC_ADD_(Value, Bits) \
    SY_YIELDING_ SY_DEVICE_ Value atomicAdd(Value *p, Value v) \
    { \
        auto add = [=](Bits old) __attribute__((nodebug)) { return __builtin_bit_cast(Bits, __builtin_bit_cast(Value, old) + v); }; \
        return __builtin_bit_cast(Value, sy_atomic_update_((Bits *)p, add)); \
    }
SY_H_ATOMIC_ADD_(SY_H_, unsigned short) SY_H_ATOMIC_ADD_(SY_H2_, unsigned)
SY_SHUFFLES_(SY_H_) SY_SHUFFLES_(SY_H2_)

#endif
/* clang-format on */

#undef SY_H_
#undef SY_H2_
#undef SY_NAMED_H_
#undef SY_ROUND_H_
#undef SY_WIDEN_H_
#undef SY_FUSE_H_
