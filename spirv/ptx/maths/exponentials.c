/* Exponentials and hyperbolic functions. Each splits its argument into n doublings and a small rest. */
#include "spirv/ptx/maths/powers.h"

#define LOG2_10 ((real)0x1.a934f0979a371p+1)

#ifdef MATHS_DOUBLE

/* e^x * 2^offset */
INLINE static real shifted_exp(real x, int offset)
{
    real biased = fma(x, LOG2E, ROUNDER);
    return doubled(shifted(small_exp(less_doublings(x, biased)), offset), biased);
}

real MATHS(exp2)(real x)
{
    real biased = x + ROUNDER;
    return doubled(small_exp((x - (biased - ROUNDER)) * LN2_HIGH), biased);
}

real MATHS(exp10)(real x)
{
    const real ln10 = 0x1.26bb1bbb55516p+1, ln10_low = -0x1.f48ad494ea3e9p-53;
    real biased = fma(x, LOG2_10, ROUNDER), n = biased - ROUNDER;
    real rest = fma(n, -LOG10_2_LOW, fma(n, -LOG10_2_HIGH, x));
    return doubled(small_exp(fma(rest, ln10, rest * ln10_low)), biased);
}

#else

/* 2^(x * (high + low) + offset). The whole part of the product is clamped to the normal exponents; beyond them the
   rest grows, and overflows or underflows. With an offset, x must not be negative. */
static real exponential(real x, real high, real low, int offset)
{
    real place = saturate(fma(x, high / 253, 126.0F / 253));
    real biased = fma(place, 253, ROUNDER + 1), n = biased - (ROUNDER + BIAS);
    return rough_exp2(fma(x, low, fma(x, high, -n))) * with_top_word(0, (low_word(biased) + offset) << EXPONENT_SHIFT);
}

static real shifted_exp(real x, int offset)
{
    return exponential(x, LOG2E, LOG2E_LOW, offset);
}

real MATHS(exp2)(real x)
{
    bool is_subnormal = x < -126;
    real root = rough_exp2(is_subnormal ? x / 2 : x);
    return is_subnormal ? root * root : root;
}

real MATHS(exp10)(real x)
{
    return exponential(x, LOG2_10, 0x1.2f346ep-24F, 0);
}

#endif

real MATHS(exp)(real x)
{
    return shifted_exp(x, 0);
}

/* It finds half the result, since 2^n may overflow where the result does not. */
real MATHS(expm1)(real x)
{
    real biased = fma(x, LOG2E, ROUNDER), scale = shifted(HALF, low_word(biased));
    real half = fma(small_expm1(less_doublings(x, biased)), scale, scale - HALF);
    if (RARELY(!(x > -40 && x < BY_TYPE(89, 710))))
        return x < 0 ? -1 : x * INFINITY;
    return is_below(x, 0x1p-60F) ? x : 2 * half;
}

/* ---- hyperbolic functions ---- */

/* By the rule for the sum of n log(2) and r, in which little cancels. */
real MATHS(sinh)(real x)
{
    real biased = fma(fabs(x), LOG2E, ROUNDER), r = less_doublings(fabs(x), biased);
    real sinh = ODD_POLYNOMIAL(sinh_fit, r), cosh_less_1 = POLYNOMIAL(cosh_fit, r * r) * (r * r);
    real rising = shifted(HALF, low_word(biased)), falling = shifted(HALF, -low_word(biased));
    real value = (rising - falling) + fma(rising + falling, sinh, (rising - falling) * cosh_less_1);
    if (RARELY(!stays_normal(biased)))
        value = doubled_far(1 + (sinh + cosh_less_1), biased - 1);
    return copysign(value, x);
}

/* e^|x| overflows before the result does. */
real MATHS(cosh)(real x)
{
    real quarter = shifted_exp(fabs(x), -2);
    return fma(quarter, 2, reciprocal_of_large(quarter) / 8);
}

#ifdef MATHS_DOUBLE

real MATHS(tanh)(real x)
{
    real twice = 2 * fabs(x), biased = fma(twice, LOG2E, ROUNDER), scale = shifted(1, low_word(biased));
    real growth = small_expm1(less_doublings(twice, biased));
    real ratio = quotient(fma(growth, scale, scale - 1), fma(growth, scale, scale + 1));
    return copysign(twice > 40 ? 1 : ratio, x);
}

#else

real MATHS(tanh)(real x)
{
    real size = fabs(x), large = fma(rough_reciprocal(rough_exp2(size * (2 * LOG2E)) + 1), -2, 1);
    real small = ODD_POLYNOMIAL(float_tanh_fit, size);
    return copysign(size * size < HALF ? small : large, x);
}

#endif
