/* The error function and the gamma function. */
#include "spirv/ptx/maths/powers.h"

/* The exponent's sign is known, and with it the range, so this needs none of expm1's cases. */
real MATHS(erf)(real x)
{
    real size = fabs(x), exponent = fma(POLYNOMIAL(erf_fit, size), -size, -size);
    real biased = fma(exponent, LOG2E, ROUNDER), scale = shifted(1, low_word(biased));
    real value = fma(small_expm1(less_doublings(exponent, biased)), -scale, 1 - scale);
    return copysign(size >= BY_TYPE(4, 6) ? 1 : value, x);
}

/* The remainders of both quotients are those of the exact sum with k, which is never formed. */
real MATHS(erfc)(real x)
{
    const real k = BY_TYPE(2, 4), limit = BY_TYPE(10.5F, 28);
    real a = fabs(x) > limit ? limit : fabs(x), inverse = coarse_reciprocal(a + k), t = fma(inverse, -2 * k, 1);
    t = fma(fma(-t, a, fma(t + 1, -k, a)), inverse, t);
    real numerator = POLYNOMIAL(erfc_fit, t), scaled = numerator * inverse, square = a * a;
    real correction = fma(-scaled, a, fma(scaled, -k, numerator)) * inverse;
    real tail = (scaled + fma(fma(-a, a, square), scaled, correction)) * MATHS(exp)(-square);
    return x < 0 ? 2 - tail : tail;
}

/* ---- gamma ---- */

/* Below this size, gamma(x) is 1 / x. */
#define TINY 0x1p-60F

/* |sin(pi x)| / pi */
INLINE static real half_turn_sine(real x)
{
    real distance = fabs(x - rint(x));
    return ODD_POLYNOMIAL(half_turn_fit, distance);
}

/* What Stirling's formula leaves of lgamma(x). */
INLINE static real stirling_rest(real x)
{
    real inverse = reciprocal_of_large(x);
    return POLYNOMIAL(stirling_fit, inverse * inverse) * inverse;
}

/* Below 1/2, it takes one step of the recurrence. */
INLINE static real positive_lgamma(real x)
{
    real log = MATHS(log)(x);
    if (!is_below(x, 4))
        return fma(x - HALF, log - 1, stirling_rest(x) + (real)0x1.acfe390c97d69p-2); /* (log(2 pi) - 1) / 2 */
    bool is_small = is_below(x, HALF);
    real z = is_small ? x + 1 : x, zeros = (x - 1) * (is_small ? x : x - 2);
    real ratio = quotient(POLYNOMIAL(lgamma_numerator, z), POLYNOMIAL(lgamma_denominator, z));
    return fma(zeros, ratio, is_small ? -log : 0);
}

real MATHS(lgamma)(real x)
{
    real value = positive_lgamma(fabs(x));
    if (RARELY(x < -TINY))
        return x == rint(x) ? INFINITY : -MATHS(log)(-x * half_turn_sine(x)) - value;
    return value;
}

double maths_tgamma_f64(double x);

#ifdef MATHS_DOUBLE

/* scale * root * root, so that a quotient by it may be subnormal although it overflows. */
typedef struct {
    real scale, root;
} gamma_factors;

/* Stirling's formula, once the recurrence has taken a positive x to 4. */
static gamma_factors stirling(real x)
{
    real steps = 0, product = 1;
    for (; x + steps < 4; steps++)
        product = steps ? fma(product, x, product * steps) : x;
    real z = x + steps, lost = x - (z - steps);
    real correction = fma(lost, rough_log2((float)z) * LN2_HIGH, stirling_rest(z));
    real scale = 0x1.40d931ff62706p+1 * small_exp(correction) * MATHS(exp)(-z) / product; /* the root of 2 pi */
    return (gamma_factors){scale, MATHS(pow)(z, (z - HALF) / 2)};
}

__attribute__((noinline)) real MATHS(tgamma)(real x)
{
    if (!(fabs(x) > TINY))
        return 1 / x;
    if (x == trunc(x) && x < 24) {
        real factorial = x < 0 ? NAN : 1;
        for (int factor = 2; factor < x; factor++)
            factorial *= factor;
        return factorial;
    }
    gamma_factors gamma = stirling(fabs(x) < 200 ? fabs(x) : 200);
    if (x > 0)
        return gamma.scale * gamma.root * gamma.root;
    return (is_odd(trunc(x)) ? -1 : 1) / (x * half_turn_sine(x) * gamma.scale * gamma.root) / gamma.root;
}

#else

real MATHS(tgamma)(real x)
{
    return (real)maths_tgamma_f64(x);
}

#endif
