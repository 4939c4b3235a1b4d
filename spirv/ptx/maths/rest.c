/* The other functions: libclc's where they are right, with mends where they lose a zero's sign, flush subnormals or
   overflow on the way, and our own where that is not enough. */
#include "spirv/ptx/maths/libclc.h"
#include <stdint.h>

#define fabs __builtin_fabs
#define fma __builtin_fma
#define copysign __builtin_copysign
#define INFINITY __builtin_inf()
#define NAN __builtin_nan("")
#define PI 0x1.921fb54442d18p+1

/* clang-format off */
#define FLOAT(name)  float maths_##name##_f32(float x) { return clc_##name##f(x); }
#define DOUBLE(name) double maths_##name##_f64(double x) { return clc_##name(x); }
#define BOTH(name)   FLOAT(name) DOUBLE(name)
/* These give a zero or a NaN back as it came. */
#define ODD(name)    double maths_##name##_f64(double x) { return x < 0 || x > 0 ? clc_##name(x) : x; }
#define BINARY(name) \
    float maths_##name##_f32(float x, float y) { return clc_##name##f(x, y); } \
    double maths_##name##_f64(double x, double y) { return clc_##name(x, y); }

BOTH(round) BOTH(cbrt) BOTH(logb) BOTH(exp10) BOTH(log10) BOTH(log1p) BOTH(acos) BOTH(asinh) BOTH(acosh) BOTH(atanh)
DOUBLE(exp2) DOUBLE(log2) DOUBLE(tanh) DOUBLE(erfc)
FLOAT(expm1) FLOAT(tan) FLOAT(asin) FLOAT(atan) FLOAT(sinh) FLOAT(cosh) FLOAT(erf)
ODD(expm1) ODD(tan) ODD(asin) ODD(atan) ODD(erf)
BINARY(fdim) BINARY(nextafter) BINARY(atan2) BINARY(hypot)
    /* clang-format on */

    /* Beyond the range, libclc would index a table with whatever the argument converts to. */
    double maths_sinh_f64(double x)
{
    return fabs(x) < 711 ? copysign(clc_sinh(x), x) : x * INFINITY;
}

double maths_cosh_f64(double x)
{
    return fabs(x) < 711 ? clc_cosh(x) : fabs(x) * INFINITY;
}

float maths_erfc_f32(float x)
{
    return x > 9 ? (float)clc_erfc(x) : clc_erfcf(x);
}

/* libclc's exponent wraps around where the result is far out of range. */
double maths_pow_f64(double x, double y)
{
    if (fabs(y) > 512) {
        double exponent = y * clc_log2(fabs(x));
        if (fabs(exponent) > 2000 && (x > 0 || y == __builtin_trunc(y))) {
            double magnitude = exponent > 0 ? INFINITY : 0;
            return y / 2 == __builtin_trunc(y / 2) ? magnitude : copysign(magnitude, x);
        }
    }
    return clc_pow(x, y);
}

/* ---- exponents ---- */

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    __builtin_memcpy(&power, &bits, sizeof power);
    return power;
}

static int clamp(int n, int low, int high)
{
    return n < low ? low : n > high ? high : n;
}

/* The steps down stop 53 bits short of the subnormals, so that only the last product rounds. */
double maths_ldexp_f64(double x, int n)
{
    for (int i = 0; i < 2; i++) {
        int step = n > 1023 ? 1023 : n < -1022 ? -1022 + 53 : 0;
        x *= power_of_two(step);
        n -= step;
    }
    return x * power_of_two(clamp(n, -1022, 1023));
}

float maths_ldexp_f32(float x, int n)
{
    return (float)(x * power_of_two(clamp(n, -300, 300)));
}

int maths_ilogb_f64(double x)
{
    return clc_ilogb(x);
}

int maths_ilogb_f32(float x)
{
    return clc_ilogb(x);
}

/* ---- remainders ---- */

/* Each round takes off 50 bits of the quotient, exactly. */
double maths_fmod_f64(double x, double y)
{
    double rest = fabs(x), divisor = fabs(y);
    if (!(rest < INFINITY && divisor > 0))
        return NAN;
    while (rest >= divisor) {
        int gap = clc_ilogb(rest) - clc_ilogb(divisor);
        double step = gap > 50 ? maths_ldexp_f64(divisor, gap - 50) : divisor;
        rest = fma(-__builtin_trunc(rest / step), step, rest);
        rest = rest < 0 ? rest + step : rest;
    }
    return copysign(rest, x);
}

float maths_fmod_f32(float x, float y)
{
    float size = __builtin_fabsf(x), divisor = __builtin_fabsf(y), quotient = __builtin_truncf(size / divisor);
    if (!(quotient < 0x1p23F && divisor < __builtin_inff()))
        return (float)maths_fmod_f64(x, y);
    float rest = __builtin_fmaf(-quotient, divisor, size);
    return __builtin_copysignf(rest < 0 ? rest + divisor : rest, x);
}

/* What is left of twice the divisor tells whether the quotient is even. */
double maths_remainder_f64(double x, double y)
{
    double divisor = fabs(y), rest = maths_fmod_f64(fabs(x), 2 * divisor);
    if (2 * rest > divisor) {
        rest -= divisor;
        if (2 * rest >= divisor)
            rest -= divisor;
    }
    return __builtin_signbit(x) ? -rest : rest;
}

float maths_remainder_f32(float x, float y)
{
    return (float)maths_remainder_f64(x, y);
}

/* ---- gamma ---- */

/* scale * root * root, so that a quotient by it may be subnormal although it overflows. */
typedef struct {
    double scale, root;
} gamma_factors;

/* Stirling's series, once the recurrence has taken a positive x to 8. */
static gamma_factors stirling(double x)
{
    static const double terms[] = {43867.0 / 244188, -3617.0 / 122400, 1.0 / 156,  -691.0 / 360360, 1.0 / 1188,
                                   -1.0 / 1680,      1.0 / 1260,       -1.0 / 360, 1.0 / 12};
    double steps = 0, product = 1;
    for (; x + steps < 8; steps++)
        product = steps ? fma(product, x, product * steps) : x;
    double z = x + steps, lost = x - (z - steps), u = 1 / (z * z), series = 0;
    for (unsigned i = 0; i < sizeof terms / sizeof *terms; i++)
        series = fma(series, u, terms[i]);
    double correction = fma(lost, clc_log(z), series / z);
    double scale = 0x1.40d931ff62706p+1 * clc_exp(correction) * clc_exp(-z) / product; /* the root of 2 pi */
    return (gamma_factors){scale, clc_pow(z, (z - 0.5) / 2)};
}

static double sine_of_half_turns(double x)
{
    double n = __builtin_rint(x), sine = clc_sin(PI * (x - n));
    return n / 2 == __builtin_trunc(n / 2) ? sine : -sine;
}

double maths_tgamma_f64(double x)
{
    if (!(fabs(x) > 0x1p-60))
        return 1 / x;
    if (x == __builtin_trunc(x) && x < 24) {
        double factorial = x < 0 ? NAN : 1;
        for (int factor = 2; factor < x; factor++)
            factorial *= factor;
        return factorial;
    }
    gamma_factors gamma = stirling(fabs(x) < 200 ? fabs(x) : 200);
    if (x > 0)
        return gamma.scale * gamma.root * gamma.root;
    return -PI / (x * sine_of_half_turns(x) * gamma.scale * gamma.root) / gamma.root;
}

float maths_tgamma_f32(float x)
{
    return (float)maths_tgamma_f64(x);
}

double maths_lgamma_f64(double x)
{
    return x == x ? (fabs(x) == INFINITY ? INFINITY : clc_lgamma(x)) : x;
}

float maths_lgamma_f32(float x)
{
    return (float)maths_lgamma_f64(x);
}
