/* Circular functions and their inverses. */
#include "spirv/ptx/maths/fits.h"

#define HALF_PI_HIGH 0x1.921fb54442d18p+0
#define HALF_PI_LOW 0x1.1a62633145c07p-54

/* quadrant * pi/2 + rest. Only the quadrant's last two bits count. */
typedef struct {
    uint32_t quadrant;
    real rest;
} angle;

/* The 64 bits of 2/pi that follow the given one. The binary point follows bit 63. */
static uint64_t two_over_pi_after(uint32_t bit, unsigned skipped_words)
{
    static const uint64_t words[] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
#ifdef MATHS_DOUBLE
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
        0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
        0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
#endif
    };
    const uint64_t *at = words + bit / 64 + skipped_words;
    return at[0] << 1 << bit % 64 | at[1] >> (63 - bit % 64);
}

/* Payne and Hanek's method: x * 2/pi in fixed point, without the bits of 2/pi that only add whole turns. */
INLINE static angle split_huge_angle(real x)
{
    const uint64_t unit = 1ULL << (DIGITS - 1);
    uint64_t digits = (bits_of(x) & (unit - 1)) | unit;
    uint32_t bit = (top_word(fabs(x)) >> EXPONENT_SHIFT) - (BIAS + DIGITS - 1) + 61;
    unsigned __int128 turns = (unsigned __int128)digits * two_over_pi_after(bit, 1);
    if (IS_DOUBLE)
        turns += (unsigned __int128)digits * two_over_pi_after(bit, 2) >> 64;
    uint64_t high = (uint64_t)(turns >> 64) + digits * two_over_pi_after(bit, 0);

    uint32_t quadrant = (high + (1ULL << 61)) >> 62;
    int64_t fraction = (int64_t)(high << 2);
#ifdef MATHS_DOUBLE
    uint64_t low = (uint64_t)turns;
    /* Each part converts exactly, and the first two may cancel. */
    double first = (double)(fraction >> 22) * 0x1p-42;
    double second = (double)((high & 0xfffff) << 32 | low >> 32) * 0x1p-94, sum = first + second;
    double tail = fma((uint32_t)low, 0x1p-126, first - sum + second);
    real rest = fma(sum, HALF_PI_HIGH, fma(sum, HALF_PI_LOW, tail * HALF_PI_HIGH));
#else
    real rest = (real)((double)fraction * (HALF_PI_HIGH * 0x1p-64));
#endif
    rest = fma(x, 0, rest); /* an infinity gives a NaN */
    return x < 0 ? (angle){-quadrant, -rest} : (angle){quadrant, rest};
}

/* For ordinary angles, pi/2 in three parts is enough. */
INLINE static angle split_angle(real x)
{
    real biased = fma(x, (real)0x1.45f306dc9c883p-1, ROUNDER), n = biased - ROUNDER;
    real rest = fma(n, BY_TYPE(0x1.777a5cp-25F, -HALF_PI_LOW), fma(n, (real)-HALF_PI_HIGH, x));
    angle split = {low_word(biased), fma(n, BY_TYPE(0x1.ee59dap-50F, 0x1.f1976b7ed8fbcp-110), rest)};
    if (RARELY(!is_below(x, BY_TYPE(1e5F, 0x1p30))))
        split = split_huge_angle(x);
    return split;
}

/* sin(x + quarter_turns * pi/2) */
INLINE static real turned_sine(real x, uint32_t quarter_turns)
{
    angle split = split_angle(x);
    uint32_t quadrant = split.quadrant + quarter_turns;
    real r = split.rest;
    real sine = ODD_POLYNOMIAL(sin_fit, r), cosine = fma(POLYNOMIAL(cos_fit, r * r), r * r, 1);
    real value = quadrant & 1 ? cosine : sine;
    return with_top_word(value, top_word(value) ^ (quadrant << 30 & 0x80000000));
}

real MATHS(sin)(real x)
{
    real sine = turned_sine(x, 0);
    return with_top_word(sine, x == 0 ? top_word(x) : top_word(sine));
}

real MATHS(cos)(real x)
{
    return turned_sine(x, 1);
}

real MATHS(tan)(real x)
{
    angle split = split_angle(x);
    real tangent = ODD_POLYNOMIAL(tan_fit, split.rest), turned = reciprocal(-tangent);
    real value = split.quadrant & 1 ? turned : tangent;
    return with_top_word(value, x == 0 ? top_word(x) : top_word(value));
}

/* ---- inverses ---- */

/* count * pi/2 + rest. The two constants' product is pi/2 to 10 more bits than a number holds. */
static real quarter_turns_plus(real count, real rest)
{
    return fma(count * BY_TYPE(0x1.ca76fp+0F, 0x1.828d2p+0), BY_TYPE(0x1.c1148ep-1F, 0x1.0a502e4d6bb2cp+0), rest);
}

static bool is_steep(real sine)
{
    return !is_below(sine, (real)0.55);
}

/* asin(x), or for a steep one acos(|x|) / 2. */
INLINE static real folded_asin(real x)
{
    real versed = fma(fabs(x), -HALF, HALF), root = square_root(versed);
    real square = is_steep(x) ? versed : x * x, sine = is_steep(x) ? root : x;
    return fma(POLYNOMIAL(asin_fit, square) * square, sine, sine);
}

real MATHS(asin)(real x)
{
    real folded = folded_asin(x), steep = quarter_turns_plus(HALF, -folded) * 2;
    return copysign(is_steep(x) ? steep : folded, x);
}

real MATHS(acos)(real x)
{
    real folded = folded_asin(x), gentle = quarter_turns_plus(1, -folded);
    return is_steep(x) ? 2 * (x < 0 ? gentle : folded) : gentle;
}

real MATHS(atan)(real x)
{
    real size = fabs(x), inverse = reciprocal_of_large(size);
    real tangent = size > 1 ? inverse : size, folded = ODD_POLYNOMIAL(atan_fit, tangent);
    return copysign(size > 1 ? quarter_turns_plus(1, -folded) : folded, x);
}

real MATHS(atan2)(real y, real x)
{
    bool is_upright = fabs(y) > fabs(x), is_backward = (int32_t)top_word(x) < 0;
    real scale = common_scale(x, y), across = fabs(x) * scale, up = fabs(y) * scale;
    real lesser = is_upright ? across : up, greater = is_upright ? up : across, tangent = quotient(lesser, greater);
    if (RARELY(!is_positive_normal(greater)))
        tangent = __builtin_isunordered(x, y) ? NAN : (real)(lesser == INFINITY);
    real folded = ODD_POLYNOMIAL(atan_fit, tangent);
    real count = is_upright ? 1 : is_backward ? 2 : 0;
    return copysign(quarter_turns_plus(count, is_upright == is_backward ? folded : -folded), y);
}
