/* What the maths library is made of. This folder is compiled for the GPU alone, and twice: `real` is a float, then a
   double. MATHS(NAME) is the operation NAME of ops.h for that type.

   A call costs a kernel time even where it is never taken, so rare arguments are dealt with in place. */
#ifndef MATHS_REAL_H
#define MATHS_REAL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef MATHS_DOUBLE
typedef double real;
#define BY_TYPE(for_float, for_double) for_double
#define MATHS(name) maths_##name##_f64
#else
typedef float real;
#define BY_TYPE(for_float, for_double) for_float
#define MATHS(name) maths_##name##_f32
#endif

#define IS_DOUBLE BY_TYPE(false, true)
#define INLINE __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(condition, false)

#define copysign BY_TYPE(__builtin_copysignf, __builtin_copysign)
#define fabs BY_TYPE(__builtin_fabsf, __builtin_fabs)
#define fma BY_TYPE(__builtin_fmaf, __builtin_fma)
#define rint BY_TYPE(__builtin_rintf, __builtin_rint)
#define trunc BY_TYPE(__builtin_truncf, __builtin_trunc)

#define HALF 0.5F
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define LEAST_NORMAL BY_TYPE(0x1p-126F, 0x1p-1022)

/* A sum with this is rounded to an integer, which its low bits then hold. */
#define ROUNDER BY_TYPE(0x1.8p23F, 0x1.8p52)

#define LN2_HIGH BY_TYPE(0x1.62e43p-1F, 0x1.62e42fefa39efp-1)
#define LN2_LOW BY_TYPE(-0x1.05c61p-29F, 0x1.abc9e3b39803fp-56)
#define LOG2E ((real)0x1.71547652b82fep+0)
#define LOG2E_LOW BY_TYPE(0x1.4ae0cp-26F, 0x1.777d0ffda0d24p-56)
#define LOG10_2_HIGH BY_TYPE(0x1.344136p-2F, 0x1.34413509f79ffp-2)
#define LOG10_2_LOW BY_TYPE(-0x1.ec10cp-27F, -0x1.9dc1da994fd21p-59)

/* What one family takes from another. */
INLINE real MATHS(exp)(real x), MATHS(log)(real x), MATHS(pow)(real x, real y);

/* ---- the hardware's approximations ---- */

/* These flush subnormals. A float is good to about 2 units in the last place, though a logarithm near 1 only to 2^-22.
   A double is good to about 20 bits. */
float rough_exp2(float) __asm__("llvm.nvvm.ex2.approx.ftz.f32");
float rough_log2(float) __asm__("llvm.nvvm.lg2.approx.ftz.f");
real rough_reciprocal(real) __asm__("llvm.nvvm.rcp.approx.ftz." BY_TYPE("f", "d"));
real rough_rsqrt(real) __asm__("llvm.nvvm.rsqrt.approx.ftz." BY_TYPE("f", "d"));
/* Clamps to [0, 1]; a NaN gives 0. */
float saturate(float) __asm__("llvm.nvvm.saturate.f");

/* ---- bits ---- */

/* A register holds a float or half a double. The top word is the one with the sign and the exponent. */
enum { DIGITS = BY_TYPE(24, 53), BIAS = BY_TYPE(127, 1023), EXPONENT_SHIFT = BY_TYPE(23, 20), TOP = IS_DOUBLE };

typedef BY_TYPE(uint32_t, uint64_t) real_bits;
typedef uint32_t real_words __attribute__((vector_size(sizeof(real))));

static inline real_bits bits_of(real x)
{
    return __builtin_bit_cast(real_bits, x);
}

static inline uint32_t low_word(real x)
{
    return __builtin_bit_cast(real_words, x)[0];
}

static inline uint32_t top_word(real x)
{
    return __builtin_bit_cast(real_words, x)[TOP];
}

static inline real with_top_word(real x, uint32_t top)
{
    real_words words = __builtin_bit_cast(real_words, x);
    words[TOP] = top;
    return __builtin_bit_cast(real, words);
}

/* x * 2^n, where both that and x are normal. */
static inline real shifted(real x, uint32_t n)
{
    return with_top_word(x, top_word(x) + (n << EXPONENT_SHIFT));
}

static inline int clamp(int n, int low, int high)
{
    return n < low ? low : n > high ? high : n;
}

/* |x| < limit, by the top words alone: as floats they keep their order, and compare faster than doubles. */
static inline bool is_below(real x, real limit)
{
    return __builtin_fabsf(__builtin_bit_cast(float, top_word(x))) < __builtin_bit_cast(float, top_word(limit));
}

static inline bool is_positive_normal(real x)
{
    return top_word(x) - top_word(LEAST_NORMAL) < top_word(INFINITY) - top_word(LEAST_NORMAL);
}

/* The power of two that brings the larger of x and y near 1. Both it and its reciprocal are normal. */
static inline real common_scale(real x, real y)
{
    uint32_t a = top_word(x) & top_word(INFINITY), b = top_word(y) & top_word(INFINITY);
    int larger = clamp((int)(a > b ? a : b), 1 << EXPONENT_SHIFT, (2 * BIAS - 1) << EXPONENT_SHIFT);
    return with_top_word(0, 2 * top_word(1) - larger);
}

/* ---- arithmetic ---- */

static inline bool is_odd(real whole)
{
    return trunc(whole / 2) != whole / 2;
}

#define POLYNOMIAL(fit, x) polynomial(fit, sizeof(fit) / sizeof *(fit), x)

INLINE static inline real polynomial(const real coefficients[], unsigned count, real x)
{
    real sum = coefficients[0];
#pragma clang loop unroll(full)
    for (unsigned i = 1; i < count; i++)
        sum = fma(sum, x, coefficients[i]);
    return sum;
}

/* x + x^3 P(x^2) */
#define ODD_POLYNOMIAL(fit, x) fma(POLYNOMIAL(fit, (x) * (x)) * ((x) * (x)), x, x)

/* Good to 1 unit in the last place, where both x and the result are normal. */
static inline real reciprocal(real x)
{
    real rough = rough_reciprocal(x);
    if (!IS_DOUBLE)
        return rough;
    real error = fma(-x, rough, 1);
    return fma(rough, fma(error, error, error), rough);
}

/* The same for a positive x, even an infinite one, where it is enough that a huge x gives something tiny. */
static inline real reciprocal_of_large(real x)
{
    if (!IS_DOUBLE)
        return reciprocal(x);
    uint32_t limit = top_word(0x1p100F);
    return reciprocal(with_top_word(x, top_word(x) > limit ? limit : top_word(x)));
}

/* Good to well over half the digits, which is enough for a quotient that is then corrected by its remainder. */
static inline real coarse_reciprocal(real x)
{
    real rough = rough_reciprocal(x);
    return IS_DOUBLE ? fma(rough, fma(-x, rough, 1), rough) : rough;
}

static inline real quotient(real x, real y)
{
    real inverse = coarse_reciprocal(y), estimate = x * inverse;
    return fma(fma(-estimate, y, x), inverse, estimate);
}

/* Takes 0, or a finite number far from the subnormals. */
static inline real square_root(real x)
{
    real inverse = rough_rsqrt(x + LEAST_NORMAL), root = x * inverse, slope = inverse / 2;
    if (IS_DOUBLE)
        root = fma(fma(-root, root, x), slope, root);
    return fma(fma(-root, root, x), slope, root);
}

#endif
