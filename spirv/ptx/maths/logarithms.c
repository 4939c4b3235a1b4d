/* Logarithms, and the inverse hyperbolic functions. */
#include "spirv/ptx/maths/powers.h"

#ifdef MATHS_DOUBLE

/* log(1 + f) + tail, where the tail is tiny. */
INLINE static real small_log1p(real f, real tail)
{
    pair u = atanh_argument(f);
    real square = u.high * u.high;
    return u.high + fma(POLYNOMIAL(double_log_fit, square) * square, u.high, u.low + tail);
}

/* The logarithm of a zero, an infinity, a NaN or a negative number. */
static real special_log(real x)
{
    return x == 0 ? -INFINITY : x < 0 ? NAN : x;
}

#else

INLINE static real small_log1p(real f, real tail)
{
    (void)tail; /* it would not show in a float */
    return fma(POLYNOMIAL(float_log_fit, f) * f, f, f);
}

static real special_log(real x)
{
    return rough_log2(normalised(x));
}

#endif

INLINE static real natural_log(reduced r)
{
    return fma(r.exponent, LN2_HIGH, small_log1p(r.fraction, r.exponent * LN2_LOW));
}

INLINE static real binary_log(reduced r)
{
    return fma(small_log1p(r.fraction, -0.0F), LOG2E, r.exponent);
}

INLINE static real decimal_log(reduced r)
{
    real rest = fma(small_log1p(r.fraction, -0.0F), (real)0x1.bcb7b1526e50ep-2, r.exponent * LOG10_2_LOW);
    return fma(r.exponent, LOG10_2_HIGH, rest);
}

INLINE static real logarithm(real x, real (*of_reduced)(reduced))
{
    real ordinary = of_reduced(reduce(x));
    return RARELY(!is_positive_normal(normalised(x))) ? special_log(x) : ordinary;
}

real MATHS(log)(real x)
{
    return logarithm(x, natural_log);
}

real MATHS(log2)(real x)
{
    return logarithm(x, binary_log);
}

real MATHS(log10)(real x)
{
    return logarithm(x, decimal_log);
}

/* log(1 + x) + doublings * log(2). The fraction comes from x itself, since the sum has lost its last digits. */
INLINE static real log_of_sum(real x, int doublings)
{
    int32_t exponent = nearest_exponent(1 + x);
    real fraction = shifted(x, -exponent) + (shifted(1, exponent < 100 ? -exponent : -100) - 1);
    real ordinary = natural_log((reduced){(real)(exponent + doublings), fraction});
    return RARELY(!is_positive_normal(1 + x)) ? special_log(1 + x) : ordinary;
}

real MATHS(log1p)(real x)
{
    return copysign(log_of_sum(x, 0), x);
}

/* ---- inverse hyperbolic functions ---- */

/* From here, asinh(x) and acosh(x) are log(1 + x) + log(2). */
#define LARGE 0x1p60F

real MATHS(asinh)(real x)
{
    real size = fabs(x), excess = size + quotient(x * x, 1 + square_root(fma(x, x, 1)));
    return copysign(log_of_sum(size < LARGE ? excess : size, !(size < LARGE)), x);
}

real MATHS(acosh)(real x)
{
    real excess = (x - 1) + square_root(fma(x, x, -1));
    return x < 1 ? NAN : log_of_sum(x < LARGE ? excess : x, !(x < LARGE));
}

real MATHS(atanh)(real x)
{
    real size = fabs(x);
    return copysign(log_of_sum(2 * size / (1 - size), 0) / 2, x);
}
