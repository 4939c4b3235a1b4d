/* The steps that exponentials, logarithms and powers share. */
#ifndef MATHS_POWERS_H
#define MATHS_POWERS_H

#include "spirv/ptx/maths/fits.h"

/* ---- towards an exponential ---- */

/* x - n log(2), where `biased` is n + ROUNDER. */
static inline real less_doublings(real x, real biased)
{
    return fma(biased - ROUNDER, -LN2_LOW, fma(biased - ROUNDER, -LN2_HIGH, x));
}

INLINE static inline real small_exp(real r)
{
    return fma(fma(POLYNOMIAL(exp_fit, r), r, 1), r, 1);
}

INLINE static inline real small_expm1(real r)
{
    return fma(POLYNOMIAL(exp_fit, r), r * r, r);
}

static inline bool stays_normal(real biased)
{
    return is_below(biased - ROUNDER, BIAS - 1);
}

/* factor * 2^n for any n, even a NaN. The factor is near 1, and is ignored if n is far out of range. */
static inline real doubled_far(real factor, real biased)
{
    real n = biased - ROUNDER;
    int32_t whole = (int32_t)(low_word(biased) - low_word(ROUNDER)), half = whole >> 1;
    if (is_below(n, BIAS + 2 * DIGITS))
        return shifted(factor, half) * shifted(1, whole - half);
    return n < 0 ? 0 : n * INFINITY;
}

static inline real doubled(real factor, real biased)
{
    if (RARELY(!stays_normal(biased)))
        return doubled_far(factor, biased);
    return shifted(factor, low_word(biased));
}

/* ---- towards a logarithm ---- */

/* 2^exponent * (1 + fraction), with the second factor between the square roots of 1/2 and 2. */
typedef struct {
    real exponent, fraction;
} reduced;

static inline int32_t nearest_exponent(real normal)
{
    return (int32_t)(top_word(normal) - top_word((real)0x1.6a09e6p-1)) >> EXPONENT_SHIFT;
}

static inline real normalised(real x)
{
    return is_below(x, LEAST_NORMAL) ? x * shifted(1, DIGITS) : x;
}

/* Takes a positive finite number. */
static inline reduced reduce(real x)
{
    int32_t exponent = nearest_exponent(normalised(x));
    return (reduced){(real)(exponent - (is_below(x, LEAST_NORMAL) ? DIGITS : 0)),
                     shifted(normalised(x), -exponent) - 1};
}

typedef struct {
    real high, low;
} pair;

/* u = 2f / (2 + f), so that log(1 + f) is 2 atanh(u / 2). */
static inline pair atanh_argument(real f)
{
    real inverse = reciprocal(fma(f, HALF, 1)), u = f * inverse;
    return (pair){u, fma(-u, f / 2, f - u) * inverse};
}

#endif
