/* The double functions that kernels spend their time in. Ordinary arguments take no branch; the rest go to
   libclc. The polynomials are Chebyshev fits. */
#include "spirv/ptx/maths/libclc.h"
#include <stdbool.h>
#include <stdint.h>

#define fma __builtin_fma
#define fabs __builtin_fabs
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A sum with this is rounded to an integer, which its low bits then hold. */
#define ROUNDER 0x1.8p52

#define LN2_HIGH 0x1.62e42fefa39efp-1
#define LN2_LOW 0x1.abc9e3b39803fp-56

/* The GPU's registers hold half a double each. */
typedef union {
    double number;
    struct {
        uint32_t low, high;
    };
} halves;

static uint32_t low_half(double x)
{
    return (halves){x}.low;
}

static uint32_t high_half(double x)
{
    return (halves){x}.high;
}

static double with_high_half(double x, uint32_t high)
{
    return (halves){.low = low_half(x), .high = high}.number;
}

/* The highest power comes first. */
static double polynomial(const double coefficients[], unsigned count, double x)
{
    double sum = coefficients[0];
    for (unsigned i = 1; i < count; i++)
        sum = fma(sum, x, coefficients[i]);
    return sum;
}

/* ---- the exponential ---- */

RARE double general_exp(double x)
{
    return clc_exp(x);
}

double maths_exp_f64(double x)
{
    static const double series[] = {0x1.af390ba7e6f47p-26,
                                    0x1.2891d4ffbb0f9p-22,
                                    0x1.71de0d85293b8p-19,
                                    0x1.a019b8ca26fcfp-16,
                                    0x1.a01a01a7cebcdp-13,
                                    0x1.6c16c1789d1d7p-10,
                                    0x1.11111111109a6p-7,
                                    0x1.5555555553d37p-5,
                                    0x1.5555555555556p-3,
                                    0x1.0000000000001p-1,
                                    1,
                                    1};
    if (!(fabs(x) < 708))
        return general_exp(x);
    double biased = fma(x, 0x1.71547652b82fep+0, ROUNDER), n = biased - ROUNDER;
    double factor = polynomial(series, COUNT(series), fma(n, -LN2_LOW, fma(n, -LN2_HIGH, x)));
    return with_high_half(factor, high_half(factor) + (low_half(biased) << 20));
}

/* ---- the logarithm ---- */

RARE double general_log(double x)
{
    return clc_log(x);
}

/* log(1 + f) is 2 atanh(u / 2) with u = 2f / (2 + f), for 1 + f between the square roots of 1/2 and 2. */
double maths_log_f64(double x)
{
    static const double series[] = {0x1.2b6688a387e03p-18, 0x1.39fd392179a95p-16, 0x1.7462bd8f7796ep-14,
                                    0x1.c71c62c639fdep-12, 0x1.2492492e09d4dp-9,  0x1.9999999995204p-7,
                                    0x1.5555555555558p-4};
    if (high_half(x) - high_half(0x1p-1022) >= high_half(__builtin_inf()) - high_half(0x1p-1022))
        return general_log(x);
    int32_t exponent = (int32_t)(high_half(x) - high_half(0x1.6a09ep-1)) >> 20;
    double f = with_high_half(x, high_half(x) - ((uint32_t)exponent << 20)) - 1;
    double rough = rough_double_reciprocal(f + 2), error = fma(-(f + 2), rough, 1);
    double inverse = fma(rough, fma(error, error, error), rough);
    double u = (f + f) * inverse, u_low = fma(-u, f, 2 * (f - u)) * inverse;
    double rest = fma(polynomial(series, COUNT(series), u * u) * (u * u), u, u_low);
    return fma(exponent, LN2_HIGH, u + fma(exponent, LN2_LOW, rest));
}

/* ---- sine and cosine ---- */

/* Up to here, pi/2 in three doubles reduces an argument well enough. */
#define MAX_SHORT_ANGLE 0x1p30

/* sin(x + quarter_turns * pi/2). Arithmetic on doubles is scarce on most cards, so it evaluates one series only. */
static double turned_sine(double x, uint32_t quarter_turns)
{
    static const struct {
        _Alignas(16) double terms[7];
    } series[] = {
        {{-0x1.ab161757f0c63p-41, 0x1.61217c1864fa1p-33, -0x1.ae64540f0ba18p-26, 0x1.71de3a545e700p-19,
          -0x1.a01a01a019926p-13, 0x1.1111111111110p-7, -0x1.5555555555555p-3}},
        {{-0x1.8ff7fc2f1d357p-37, 0x1.1eea7c0406e80p-29, -0x1.27e4f8e0ae739p-22, 0x1.a01a019ddca2ep-16,
          -0x1.6c16c16c15d53p-10, 0x1.5555555555551p-5, -0.5}},
    };
    double biased = fma(x, 0x1.45f306dc9c883p-1, ROUNDER), n = biased - ROUNDER;
    double r = fma(n, 0x1.f1976b7ed8fbcp-110, fma(n, -0x1.1a62633145c07p-54, fma(n, -0x1.921fb54442d18p+0, x)));
    uint32_t quadrant = low_half(biased) + quarter_turns;
    double first = quadrant & 1 ? 1 : r;
    double value = fma(polynomial(series[quadrant & 1].terms, COUNT(series->terms), r * r) * (r * r), first, first);
    return with_high_half(value, high_half(value) ^ (quadrant << 30 & 0x80000000));
}

RARE double general_double_sin(double x)
{
    return x < 0 || x > 0 ? clc_sin(x) : x;
}

RARE double general_double_cos(double x)
{
    return clc_cos(x);
}

double maths_sin_f64(double x)
{
    return fabs(x) < MAX_SHORT_ANGLE && x != 0 ? turned_sine(x, 0) : general_double_sin(x);
}

double maths_cos_f64(double x)
{
    return fabs(x) < MAX_SHORT_ANGLE ? turned_sine(x, 1) : general_double_cos(x);
}
