/* The vocabulary of the meanings in ops.h. Whoever expands one declares the operands `a`, `b` and `c`, as unsigned
   integers of the operation's width or as float or double, and converts the result to its type. */
#ifndef IR_MEANING_H
#define IR_MEANING_H

#include <math.h>
#include <stdint.h>

#define BITS ((int)sizeof a * 8)
#define SIGNED(x) \
    _Generic(x, uint8_t: (int8_t)(x), uint16_t: (int16_t)(x), uint32_t: (int32_t)(x), uint64_t: (int64_t)(x))

#define UNSIGNED_HIGH_PRODUCT(x, y) \
    (BITS == 64 ? (uint64_t)((unsigned __int128)(x) * (y) >> 64) : (uint64_t)(x) * (y) >> (BITS & 63))
#define SIGNED_HIGH_PRODUCT(x, y) \
    (BITS == 64 ? (int64_t)((__int128)SIGNED(x) * SIGNED(y) >> 64) : (int64_t)SIGNED(x) * SIGNED(y) >> (BITS & 63))

/* Dividing by -1 traps on the least number, so it negates instead. */
#define DIVIDES_SAFELY(y) ((y) != 0 && SIGNED(y) != -1)
#define SIGNED_QUOTIENT(x, y) (DIVIDES_SAFELY(y) ? SIGNED(x) / SIGNED(y) : SIGNED((__typeof__(x))(1U * (x) * (y))))
#define SIGNED_REMAINDER(x, y) (DIVIDES_SAFELY(y) ? SIGNED(x) % SIGNED(y) : 0)

#define LIBM(name) _Generic(a, float: name##f, double: (name))
#define LIBM_REENTRANT(name) _Generic(a, float: name##f_r, double: name##_r)

#ifdef FP_FAST_FMA
#define MULTIPLY_ADD(x, y, z) LIBM(fma)(x, y, z)
#else
#define MULTIPLY_ADD(x, y, z) ((x) * (y) + (z))
#endif

#endif
