/* Powers and roots. */
#include "spirv/ptx/maths/powers.h"

/* factor * 2^n, where `biased` is n + ROUNDER. */
typedef struct {
    real factor, biased;
} power;

/* In both forms the logarithm is carried in two numbers, because y magnifies its error. */
#ifdef MATHS_DOUBLE

INLINE static power raised(reduced x, real y)
{
    const real twelfth = 1.0 / 12, twelfth_low = 0x1.5555555555555p-58;
    pair argument = atanh_argument(x.fraction);
    real u = argument.high, square = u * u, cube = square * u;
    real cube_low = fma(fma(u, u, -square), u, fma(square, u, -cube));
    real series = fma(POLYNOMIAL(precise_log_fit, square), square, twelfth_low);
    real slope = fma(square, fma(series, 5, 0.25), 1);

    real leading = fma(cube, twelfth, u), high = fma(x.exponent, LN2_HIGH, leading);
    real low = fma(cube, twelfth, u - leading) + (fma(x.exponent, LN2_HIGH, -high) + leading);
    low = fma(cube, series, fma(x.exponent, LN2_LOW, fma(cube_low, twelfth, fma(argument.low, slope, low))));

    real biased = fma(y, (high + low) * LOG2E, ROUNDER), n = biased - ROUNDER, product = y * high;
    real tail = fma(n, -LN2_LOW, fma(y, low, fma(y, high, -product)));
    return (power){small_exp(fma(n, -LN2_HIGH, product) + tail), biased};
}

#else

INLINE static power raised(reduced x, real y)
{
    pair u = atanh_argument(x.fraction);
    real square = u.high * u.high, series = POLYNOMIAL(float_log2_fit, square) * square;
    real rest = fma(u.high, series + LOG2E_LOW, u.low * fma(series, 3, LOG2E));
    real leading = fma(u.high, LOG2E, x.exponent);
    rest += fma(u.high, LOG2E, x.exponent - leading);
    real high = leading + rest, low = rest - (high - leading), biased = fma(y, high, ROUNDER);
    return (power){rough_exp2(fma(y, low, fma(y, high, ROUNDER - biased))), biased};
}

#endif

/* Takes |x|^y as `raised` found it, which is right if x is finite and not 0. */
static real unusual_pow(real x, real y, power found)
{
    real size = fabs(x);
    bool is_finite = size > 0 && size < INFINITY, is_whole = trunc(y) == y;
    real magnitude = doubled_far(found.factor, is_finite ? found.biased : y * (size - 1) * INFINITY);
    if (y == 0 || x == 1 || (x == -1 && fabs(y) == INFINITY))
        return 1;
    if (y == 1) /* the largest number must not round up */
        return x;
    if (!is_whole)
        return x < 0 && is_finite ? NAN : magnitude;
    return is_odd(y) ? copysign(magnitude, x) : magnitude;
}

real MATHS(pow)(real x, real y)
{
    power found = raised(reduce(fabs(x)), y);
    if (RARELY(!(is_positive_normal(x) & stays_normal(found.biased))))
        return unusual_pow(x, y, found);
    return shifted(found.factor, low_word(found.biased));
}

/* ---- roots ---- */

/* Newton's steps from the hardware's x^(-2/3). A double is first brought into the range of floats. */
real MATHS(cbrt)(real x)
{
    enum { LIFT = 24 };
    bool is_tiny = is_below(x, shifted(LEAST_NORMAL, 2 * DIGITS));
    real size = fabs(x) * (is_tiny ? shifted(1, 3 * LIFT) : 1);
    uint32_t thirds = IS_DOUBLE ? (top_word(size) >> EXPONENT_SHIFT) / 3 - BIAS / 3 : 0;
    real cube = shifted(size, -3 * thirds), inverse_square = rough_exp2(rough_log2((float)cube) * (-2.0F / 3));
    real root = cube * inverse_square, slope = inverse_square * ((real)1 / 3);
    for (int step = 0; step < BY_TYPE(1, 2); step++)
        root = fma(fma(-root * root, root, cube), slope, root);
    return is_positive_normal(size) ? copysign(shifted(root, thirds - (is_tiny ? LIFT : 0)), x) : x;
}

real MATHS(hypot)(real x, real y)
{
    real scale = common_scale(x, y), a = x * scale, b = y * scale;
    real length = square_root(fma(a, a, b * b)) * with_top_word(0, 2 * top_word(1) - top_word(scale));
    return fabs(x) == INFINITY || fabs(y) == INFINITY ? INFINITY : length;
}
