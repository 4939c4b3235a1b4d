/* The float functions that kernels spend their time in: short, and without branches for ordinary arguments.
   The polynomials are minimax fits of the relative error. */
#include "spirv/ptx/maths/libclc.h"
#include <stdbool.h>
#include <stdint.h>

#define fma __builtin_fmaf
#define fabs __builtin_fabsf

/* A sum with this is rounded to an integer, which its low bits then hold. */
#define ROUNDER 0x1.8p23F

#define LN2 0x1.62e430p-1F
#define LOG2E_HIGH 0x1.715476p+0F
#define LOG2E_LOW 0x1.4ae0c0p-26F

static uint32_t bits_of(float x)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

static float from_bits(uint32_t bits)
{
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

/* ---- exponentials ---- */

float maths_exp2_f32(float x)
{
    bool is_subnormal = x < -126;
    float root = rough_exp2(is_subnormal ? x * 0.5F : x);
    return is_subnormal ? root * root : root;
}

/* 2^n * 2^f, where n is clamped to the normal exponents. Beyond them f grows, and overflows or underflows. */
float maths_exp_f32(float x)
{
    float place = saturate(fma(x, LOG2E_HIGH / 253, 126.0F / 253));
    float biased = fma(place, 253, ROUNDER + 1);
    float n = biased - (ROUNDER + 127);
    float f = fma(x, LOG2E_LOW, fma(x, LOG2E_HIGH, -n));
    return rough_exp2(f) * from_bits(bits_of(biased) << 23);
}

float maths_tanh_f32(float x)
{
    float u = x * x;
    float p = fma(fma(fma(fma(-0x1.4e3eecp-8F, u, 0x1.48878ep-6F), u, -0x1.b6a388p-5F), u, 0x1.10f9f0p-3F), u,
                  -0x1.5554f0p-2F);
    float small = fma(p * u, fabs(x), fabs(x));
    float large = fma(rough_reciprocal(rough_exp2(fabs(x) * (2 * LOG2E_HIGH)) + 1), -2, 1);
    return __builtin_copysignf(u < 0.5F ? small : large, x);
}

/* ---- logarithms ---- */

/* 2^exponent * (1 + fraction) */
typedef struct {
    float exponent, fraction;
} reduced;

static bool is_positive_normal(float x)
{
    return bits_of(x) - bits_of(0x1p-126F) < bits_of(__builtin_inff()) - bits_of(0x1p-126F);
}

/* Takes a positive normal number, and leaves a factor between the square roots of 1/2 and 2. */
static reduced reduce(float x, float exponent_offset)
{
    uint32_t exponent = (bits_of(x) - bits_of(0x1.6a09e6p-1F)) & 0xff800000;
    return (reduced){fma((float)(int32_t)exponent, 0x1p-23F, exponent_offset), from_bits(bits_of(x) - exponent) - 1};
}

static float normalised(float x)
{
    return x < 0x1p-126F ? x * 0x1p23F : x;
}

static reduced reduce_any(float x)
{
    return reduce(normalised(x), x < 0x1p-126F ? -23 : 0);
}

/* (log(1 + f) - f) / f */
static float log_correction(float f)
{
    float p = fma(fma(fma(0x1.66032ep-4F, f, -0x1.2510ecp-3F), f, 0x1.317eccp-3F), f, -0x1.535aaep-3F);
    return fma(fma(fma(fma(p, f, 0x1.98d332p-3F), f, -0x1.0004aep-2F), f, 0x1.5556f2p-2F), f, -0x1.fffffap-2F) * f;
}

/* The hardware knows the logarithms of zeros, infinities, NaNs and negative numbers. */
static float unless_special(float x, float logarithm)
{
    return is_positive_normal(normalised(x)) ? logarithm : rough_log2(normalised(x));
}

float maths_log_f32(float x)
{
    reduced r = reduce_any(x);
    return unless_special(x, fma(r.exponent, LN2, fma(log_correction(r.fraction), r.fraction, r.fraction)));
}

float maths_log2_f32(float x)
{
    reduced r = reduce_any(x);
    float rest = fma(log_correction(r.fraction), LOG2E_HIGH, LOG2E_LOW) * r.fraction;
    return unless_special(x, r.exponent + fma(r.fraction, LOG2E_HIGH, rest));
}

RARE float general_pow(float x, float y)
{
    return clc_powf(x, y);
}

/* log2(1 + f) is 2 log2(e) atanh(s) with s = f / (2 + f), and is carried in two floats because y magnifies its error.
 */
float maths_pow_f32(float x, float y)
{
    reduced r = reduce(x, 0);
    float f = r.fraction, inverse = rough_reciprocal(f + 2);
    float s = f * inverse, s_low = fma(-s, f, fma(-2, s, f)) * inverse, u = s * s;
    float series = fma(fma(0x1.b9686cp-2F, u, 0x1.274bc8p-1F), u, 0x1.ec70d4p-1F) * u;
    float rest = fma(s, series + 2 * LOG2E_LOW, s_low * fma(series, 3, 2 * LOG2E_HIGH));
    float leading = fma(s, 2 * LOG2E_HIGH, r.exponent);
    rest += fma(s, 2 * LOG2E_HIGH, r.exponent - leading);
    float high = leading + rest, low = rest - (high - leading);

    float biased = fma(y, high, ROUNDER), n = biased - ROUNDER;
    if (!(is_positive_normal(x) && fabs(n) < 126))
        return general_pow(x, y);
    return from_bits(bits_of(rough_exp2(fma(y, low, fma(y, high, -n)))) + (bits_of(biased) << 23));
}

/* ---- sine and cosine ---- */

/* Up to here, pi/2 in three floats reduces an argument well enough. */
#define MAX_SHORT_ANGLE 1e5F

/* sin(x + quarter_turns * pi/2) */
static float turned_sine(float x, uint32_t quarter_turns)
{
    float biased = fma(x, 0x1.45f306p-1F, ROUNDER), n = biased - ROUNDER;
    float r = fma(n, 0x1.ee59dap-50F, fma(n, 0x1.777a5cp-25F, fma(n, -0x1.921fb6p+0F, x))), u = r * r;
    float sine = fma(fma(fma(-0x1.991652p-13F, u, 0x1.1106bcp-7F), u, -0x1.555544p-3F) * u, r, r);
    float cosine = fma(fma(fma(fma(0x1.99e0e8p-16F, u, -0x1.6c0c1ap-10F), u, 0x1.55554ap-5F), u, -0.5F), u, 1);
    uint32_t quadrant = bits_of(biased) + quarter_turns;
    return from_bits(bits_of(quadrant & 1 ? cosine : sine) ^ (quadrant << 30 & 0x80000000));
}

RARE float general_sin(float x)
{
    return clc_sinf(x);
}

RARE float general_cos(float x)
{
    return clc_cosf(x);
}

float maths_sin_f32(float x)
{
    if (fabs(x) > MAX_SHORT_ANGLE)
        return general_sin(x);
    return x == 0 ? x : turned_sine(x, 0);
}

float maths_cos_f32(float x)
{
    return fabs(x) > MAX_SHORT_ANGLE ? general_cos(x) : turned_sine(x, 1);
}
