/* What CUDA adds to <math.h>: min and max, more functions, fast approximations and reinterpretations. */
#ifndef SCYTHE_CUDA_MATHS_H
#define SCYTHE_CUDA_MATHS_H

#include "c_library.h"
#include "threads.h"

/* clang-format off */
#define SY_MATHS_ SY_YIELDING_ SY_BOTH_

/* ---- min and max ---- */

#define SY_EXTREMES_(prefix, Value, Left, Right) \
    SY_MATHS_ Value prefix##min(Left x, Right y) { return (Value)x < (Value)y ? x : y; } \
    SY_MATHS_ Value prefix##max(Left x, Right y) { return (Value)x > (Value)y ? x : y; }
#define SY_INTEGER_EXTREMES_(S, U) \
    SY_EXTREMES_(, S, S, S) SY_EXTREMES_(, U, U, U) SY_EXTREMES_(, U, S, U) SY_EXTREMES_(, U, U, S)
#define SY_FLOAT_EXTREMES_(Value, Left, Right) \
    SY_MATHS_ Value min(Left x, Right y) { return fmin((Value)x, (Value)y); } \
    SY_MATHS_ Value max(Left x, Right y) { return fmax((Value)x, (Value)y); }

SY_INTEGER_EXTREMES_(int, unsigned)
SY_INTEGER_EXTREMES_(long, unsigned long)
SY_INTEGER_EXTREMES_(long long, unsigned long long)
SY_EXTREMES_(u, unsigned, unsigned, unsigned)
SY_EXTREMES_(ll, long long, long long, long long)
SY_EXTREMES_(ull, unsigned long long, unsigned long long, unsigned long long)
SY_FLOAT_EXTREMES_(float, float, float) SY_FLOAT_EXTREMES_(double, double, double)
SY_FLOAT_EXTREMES_(double, float, double) SY_FLOAT_EXTREMES_(double, double, float)

/* ---- more functions ---- */

SY_IMPORTED_(float, rsqrt__float, float)
SY_IMPORTED_(double, rsqrt__double, double)
SY_DEVICE_ float sy_rsqrt_(float x) { return sy_rsqrt__float_(x); }
SY_DEVICE_ double sy_rsqrt_(double x) { return sy_rsqrt__double_(x); }
template <class Value> inline Value sy_rsqrt_(Value x) { return 1 / sqrt(x); }

template <class Value> SY_BOTH_ void sy_sincospi_(Value x, Value *sine, Value *cosine)
{
    /* Taking away whole quarter turns is exact. */
    x -= 2 * rint(x / 2);
    Value quarters = rint(2 * x), angle = (x - quarters / 2) * (Value)M_PI, s = sin(angle), c = cos(angle);
    bool is_odd = fabs(quarters) == 1, is_half_turn = fabs(quarters) == 2;
    *sine = is_odd ? quarters * c : is_half_turn ? -s : s;
    *cosine = is_odd ? 0 - quarters * s : is_half_turn ? -c : c;
}

template <class Value> SY_BOTH_ Value sy_sinpi_(Value x) { Value s, c; sy_sincospi_(x, &s, &c); return s; }
template <class Value> SY_BOTH_ Value sy_cospi_(Value x) { Value s, c; sy_sincospi_(x, &s, &c); return c; }

/* The x >= 0 with erf(x) = y and erfc(x) = q, of which the smaller is exact. Winitzki's formula is good to two digits,
   and each of Halley's steps triples them. */
template <class Value> SY_BOTH_ Value sy_inverse_erf_(Value y, Value q)
{
    bool is_tail = q < y;
    Value w = is_tail ? log(q * (2 - q)) : log1p(-y * y), middle = (Value)4.33075 + w / 2;
    Value x = y < (Value)0.1 ? y * (Value)0.8862 : sqrt(sqrt(middle * middle - w * (Value)6.80272) - middle);
    for (int i = 0; i < (sizeof(Value) == 4 ? 2 : 4); i++) {
        Value step = (is_tail ? q - erfc(x) : erf(x) - y) / ((Value)M_2_SQRTPI * exp(-x * x));
        x -= step / (1 + x * step);
    }
    return q == 0 ? INFINITY : x;
}

template <class Value> SY_BOTH_ Value sy_erfinv_(Value y) { return copysign(sy_inverse_erf_(fabs(y), 1 - fabs(y)), y); }
template <class Value> SY_BOTH_ Value sy_erfcinv_(Value q) { return copysign(sy_inverse_erf_(fabs(1 - q), q > 1 ? 2 - q : q), 1 - q); }

/* Past 9 the product would soon underflow, and a continued fraction is short. */
template <class Value> SY_BOTH_ Value sy_erfcx_(Value x)
{
    if (!(x > 9))
        return erfc(x) * exp(x * x) * (1 + (x > -27 ? fma(x, x, -(x * x)) : 0));
    Value fraction = x;
    for (int k = 12; k > 0; k--)
        fraction = x + k / (2 * fraction);
    return (Value)M_2_SQRTPI / (2 * fraction);
}

/* `result` is in terms of the parameters and their type Value. */
#define SY_FUNCTION_AS_(name, Type, parameters, result) \
    template <class Value = Type> SY_BOTH_ Type name parameters { return result; }
#define SY_UNARY_FUNCTION_(name, result) \
    SY_FUNCTION_AS_(name, double, (double x), result) SY_FUNCTION_AS_(name, float, (float x), result) \
    SY_FUNCTION_AS_(name##f, float, (float x), result)
#define SY_FUNCTIONS_OF_(Type, f) \
    SY_FUNCTION_AS_(rhypot##f, Type, (Type x, Type y), 1 / hypot(x, y)) \
    SY_FUNCTION_AS_(norm3d##f, Type, (Type x, Type y, Type z), hypot(hypot(x, y), z)) \
    SY_FUNCTION_AS_(rnorm3d##f, Type, (Type x, Type y, Type z), 1 / norm3d##f(x, y, z)) \
    SY_FUNCTION_AS_(norm4d##f, Type, (Type x, Type y, Type z, Type w), hypot(hypot(x, y), hypot(z, w))) \
    SY_FUNCTION_AS_(rnorm4d##f, Type, (Type x, Type y, Type z, Type w), 1 / norm4d##f(x, y, z, w)) \
    SY_FUNCTION_AS_(fdivide##f, Type, (Type x, Type y), x / y)

SY_UNARY_FUNCTION_(rsqrt, sy_rsqrt_((Value)x))
SY_UNARY_FUNCTION_(rcbrt, 1 / cbrt((Value)x))
SY_UNARY_FUNCTION_(sinpi, sy_sinpi_<Value>(x))
SY_UNARY_FUNCTION_(cospi, sy_cospi_<Value>(x))
SY_UNARY_FUNCTION_(erfinv, sy_erfinv_<Value>(x))
SY_UNARY_FUNCTION_(erfcinv, sy_erfcinv_<Value>(x))
SY_UNARY_FUNCTION_(erfcx, sy_erfcx_<Value>(x))
SY_UNARY_FUNCTION_(normcdf, erfc(x * (Value)-M_SQRT1_2) / 2)
SY_UNARY_FUNCTION_(normcdfinv, (Value)-M_SQRT2 * sy_erfcinv_<Value>(2 * x))
SY_FUNCTIONS_OF_(double, )
SY_FUNCTIONS_OF_(float, f)

template <class Value = double> SY_BOTH_ void sincospi(double x, double *s, double *c) { sy_sincospi_<Value>(x, s, c); }
template <class Value = float> SY_BOTH_ void sincospi(float x, float *s, float *c) { sy_sincospi_<Value>(x, s, c); }
template <class Value = float> SY_BOTH_ void sincospif(float x, float *s, float *c) { sy_sincospi_<Value>(x, s, c); }
SY_MATHS_ void sincos(float x, float *s, float *c) { sincosf(x, s, c); }
SY_MATHS_ float exp10(float x) { return exp10f(x); }

/* ---- fast approximations; glibc has most of these names for the host ---- */

SY_IMPORTED_(float, fast_divide, float, float)
SY_IMPORTED_(float, fast_exp, float)
SY_IMPORTED_(float, fast_exp2, float)
SY_IMPORTED_(float, fast_log, float)
SY_IMPORTED_(float, fast_log2, float)
SY_IMPORTED_(float, fast_sin, float)
SY_IMPORTED_(float, fast_cos, float)

#define SY_FAST_ static SY_DEVICE_ __attribute__((enable_if(true, "")))
SY_FAST_ float __fdividef(float x, float y) { return sy_fast_divide_(x, y); }
SY_FAST_ float __expf(float x) { return sy_fast_exp_(x); }
SY_FAST_ float __exp2f(float x) { return sy_fast_exp2_(x); }
SY_FAST_ float __exp10f(float x) { return sy_fast_exp2_(x * (float)(M_LN10 / M_LN2)); }
SY_FAST_ float __logf(float x) { return sy_fast_log_(x); }
SY_FAST_ float __log2f(float x) { return sy_fast_log2_(x); }
SY_FAST_ float __log10f(float x) { return sy_fast_log2_(x) * (float)(M_LN2 / M_LN10); }
SY_FAST_ float __powf(float x, float y) { return sy_fast_exp2_(y * sy_fast_log2_(x)); }
SY_FAST_ float __sinf(float x) { return sy_fast_sin_(x); }
SY_FAST_ float __cosf(float x) { return sy_fast_cos_(x); }
SY_FAST_ float __tanf(float x) { return sy_fast_divide_(sy_fast_sin_(x), sy_fast_cos_(x)); }
SY_FAST_ float __tanhf(float x) { return tanhf(x); }
SY_FAST_ void __sincosf(float x, float *s, float *c) { *s = sy_fast_sin_(x), *c = sy_fast_cos_(x); }
SY_DEVICE_ float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
SY_YIELDING_ SY_DEVICE_ float saturate(float x) { return __saturatef(x); }

/* ---- reinterpretations ---- */

#define SY_REINTERPRET_(name, To, From) SY_DEVICE_ To name(From x) { return __builtin_bit_cast(To, x); }
SY_REINTERPRET_(__float_as_int, int, float) SY_REINTERPRET_(__float_as_uint, unsigned, float)
SY_REINTERPRET_(__int_as_float, float, int) SY_REINTERPRET_(__uint_as_float, float, unsigned)
SY_REINTERPRET_(__double_as_longlong, long long, double) SY_REINTERPRET_(__longlong_as_double, double, long long)
SY_DEVICE_ int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
SY_DEVICE_ int __double2loint(double x) { return __double_as_longlong(x); }
SY_DEVICE_ double __hiloint2double(int high, int low) { return __longlong_as_double(high * (1LL << 32) | (unsigned)low); }
/* clang-format on */

#endif
