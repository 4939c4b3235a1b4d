/* The functions whose results are exact or correctly rounded. */
#include "spirv/ptx/maths/powers.h"

/* With 1/2 itself, the sum would round up from just below a tie. */
real MATHS(round)(real x)
{
    return trunc(x + copysign(BY_TYPE(0x1.fffffep-2F, 0x1.fffffffffffffp-2), x));
}

real MATHS(fdim)(real x, real y)
{
    return x <= y ? 0 : x - y;
}

real MATHS(nextafter)(real x, real y)
{
    if (!__builtin_islessgreater(x, y))
        return x == y ? y : x + y;
    if (x == 0)
        return copysign(__builtin_bit_cast(real, (real_bits)1), y);
    return __builtin_bit_cast(real, (x < y) == (x > 0) ? bits_of(x) + 1 : bits_of(x) - 1);
}

/* ---- exponents ---- */

/* Takes a finite number other than 0. */
static int exponent_of(real x)
{
    return (int)(top_word(fabs(normalised(x))) >> EXPONENT_SHIFT) - BIAS - (is_below(x, LEAST_NORMAL) ? DIGITS : 0);
}

int MATHS(ilogb)(real x)
{
    return x == 0 ? INT32_MIN : fabs(x) < INFINITY ? exponent_of(x) : INT32_MAX;
}

real MATHS(logb)(real x)
{
    return x == 0 ? -INFINITY : fabs(x) < INFINITY ? (real)exponent_of(x) : fabs(x);
}

/* The steps down stop short of the subnormals by a number's digits, so that only the last product rounds. */
INLINE real MATHS(ldexp)(real x, int n)
{
    for (int i = 0; i < 2; i++) {
        int step = n > BIAS ? BIAS : n < 1 - BIAS ? 1 - BIAS + DIGITS : 0;
        x *= shifted(1, step);
        n -= step;
    }
    return x * shifted(1, clamp(n, 1 - BIAS, BIAS));
}

/* ---- remainders ---- */

/* Each round takes off nearly a number's digits of the quotient, exactly. */
INLINE real MATHS(fmod)(real x, real y)
{
    enum { STRIDE = DIGITS - 3 };
    real rest = fabs(x), divisor = fabs(y);
    if (!(rest < INFINITY && divisor > 0))
        return NAN;
    while (rest >= divisor) {
        real step = divisor;
        if (RARELY(rest > divisor * shifted(1, STRIDE + 1)))
            step = MATHS(ldexp)(divisor, exponent_of(rest) - exponent_of(divisor) - STRIDE);
        rest = fma(-trunc(rest / step), step, rest);
        rest = rest < 0 ? rest + step : rest;
    }
    return copysign(rest, x);
}

/* What is left of twice the divisor tells whether the quotient is even. */
real MATHS(remainder)(real x, real y)
{
    real divisor = fabs(y), rest = MATHS(fmod)(fabs(x), 2 * divisor);
    if (2 * rest > divisor) {
        rest -= divisor;
        if (2 * rest >= divisor)
            rest -= divisor;
    }
    return __builtin_signbit(x) ? -rest : rest;
}
