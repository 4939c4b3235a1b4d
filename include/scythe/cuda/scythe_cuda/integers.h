/* The integer intrinsics, and those on the bytes or halves of a word. */
#ifndef SCYTHE_CUDA_INTEGERS_H
#define SCYTHE_CUDA_INTEGERS_H

#include "threads.h"

/* clang-format off */
SY_DEVICE_ int __popc(unsigned x) { return __builtin_popcount(x); }
SY_DEVICE_ int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
SY_DEVICE_ int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
SY_DEVICE_ int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
SY_DEVICE_ int __ffs(int x) { return __builtin_ffs(x); }
SY_DEVICE_ int __ffsll(long long x) { return __builtin_ffsll(x); }
SY_DEVICE_ unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
SY_DEVICE_ unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

__device__ int __mulhi(int, int) __asm__("sy_mul_hi__int");
__device__ unsigned __umulhi(unsigned, unsigned) __asm__("sy_mul_hi__uint");
__device__ long long __mul64hi(long long, long long) __asm__("sy_mul_hi__llong");
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long) __asm__("sy_mul_hi__ullong");
SY_DEVICE_ int __mul24(int x, int y) { return (unsigned)(x << 8 >> 8) * (unsigned)(y << 8 >> 8); }
SY_DEVICE_ unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

SY_DEVICE_ int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
SY_DEVICE_ int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
SY_DEVICE_ unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
SY_DEVICE_ unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
SY_DEVICE_ unsigned __sad(int x, int y, unsigned z) { return z + (x < y ? 0u + y - x : 0u + x - y); }
SY_DEVICE_ unsigned __usad(unsigned x, unsigned y, unsigned z) { return z + (x < y ? y - x : x - y); }

SY_DEVICE_ unsigned long long sy_joined_(unsigned low, unsigned high) { return (unsigned long long)high << 32 | low; }
SY_DEVICE_ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) { return __builtin_elementwise_fshl(high, low, n); }
SY_DEVICE_ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) { return __builtin_elementwise_fshr(high, low, n); }
SY_DEVICE_ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned n) { return n < 32 ? __funnelshift_l(low, high, n) : low; }
SY_DEVICE_ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned n) { return n < 32 ? __funnelshift_r(low, high, n) : high; }

SY_DEVICE_ unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors)
{
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (sy_joined_(x, y) >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

/* The place of the n-th set bit from `base` on, downwards if n is negative; all ones if there is none. */
SY_DEVICE_ unsigned __fns(unsigned mask, unsigned base, int n)
{
    if (n == 0)
        return mask >> base & 1 ? base : ~0u;
    for (int step = n < 0 ? -1 : 1; base < 32; base += step)
        if (mask >> base & 1 && (n -= step) == 0)
            return base;
    return ~0u;
}

/* ---- words as vectors, whose parts have type Value ---- */

template <class Value> SY_DEVICE_ int sy_part_(unsigned word, unsigned i) { return (Value)(word >> 8 * sizeof(Value) * i); }

template <class Value> SY_DEVICE_ int sy_saturated_(int x)
{
    int least = (Value)-1 < 0 ? -(1 << (8 * sizeof(Value) - 1)) : 0, most = least + (1 << 8 * sizeof(Value)) - 1;
    return x < least ? least : x > most ? most : x;
}

template <class Value, class Function> SY_DEVICE_ unsigned sy_each_part_(unsigned x, unsigned y, Function f)
{
    unsigned result = 0, bits = 8 * sizeof(Value);
    for (unsigned i = 0; i < 4 / sizeof(Value); i++)
        result |= (f(sy_part_<Value>(x, i), sy_part_<Value>(y, i)) & ((1u << bits) - 1)) << bits * i;
    return result;
}

template <class Left, class Right> SY_DEVICE_ unsigned sy_dot_(unsigned x, unsigned y, unsigned sum)
{
    for (unsigned i = 0; i < 4 / sizeof(Left); i++)
        sum += sy_part_<Left>(x, i) * sy_part_<Right>(y, i);
    return sum;
}

#define SY_DOTS_(Value, Byte, Half, Bytes) \
    SY_DEVICE_ Value __dp4a(Value x, Value y, Value sum) { return sy_dot_<Byte, Byte>(x, y, sum); } \
    SY_DEVICE_ Value __dp4a(Bytes x, Bytes y, Value sum) { return __dp4a(__builtin_bit_cast(Value, x), __builtin_bit_cast(Value, y), sum); } \
    SY_DEVICE_ Value __dp2a_lo(Value x, Value y, Value sum) { return sy_dot_<Half, Byte>(x, y, sum); } \
    SY_DEVICE_ Value __dp2a_hi(Value x, Value y, Value sum) { return sy_dot_<Half, Byte>(x, y >> 16, sum); }
SY_DOTS_(int, signed char, short, char4)
SY_DOTS_(unsigned, unsigned char, unsigned short, uchar4)

/* `of_parts` is an expression in the parts `a` and `b`. As templates these cost little until they are used. */
#define SY_PACKED_AS_(name, Part, of_parts) \
    template <class Value = Part> SY_DEVICE_ unsigned name(unsigned x, unsigned y = 0) \
    { \
        return sy_each_part_<Value>(x, y, [](int a, int b) __attribute__((nodebug)) -> int { return of_parts; }); \
    }
#define SY_PACKED_(name, sign, of_parts) \
    SY_PACKED_AS_(name##2, sign short, of_parts) SY_PACKED_AS_(name##4, sign char, of_parts)
#define SY_PACKED_PAIR_(name, tail, of_parts) \
    SY_PACKED_(name##s##tail, signed, of_parts) SY_PACKED_(name##u##tail, unsigned, of_parts)
#define SY_PACKED_ORDER_(name, test) SY_PACKED_PAIR_(__vset##name, , test) SY_PACKED_PAIR_(__vcmp##name, , -(test))

SY_PACKED_(__vadd, signed, a + b)                SY_PACKED_PAIR_(__vadd, s, sy_saturated_<Value>(a + b))
SY_PACKED_(__vsub, signed, a - b)                SY_PACKED_PAIR_(__vsub, s, sy_saturated_<Value>(a - b))
SY_PACKED_(__vneg, signed, -a)                   SY_PACKED_(__vnegss, signed, sy_saturated_<Value>(-a))
SY_PACKED_(__vabs, signed, a < 0 ? -a : a)       SY_PACKED_(__vabsss, signed, sy_saturated_<Value>(a < 0 ? -a : a))
SY_PACKED_(__vhaddu, unsigned, (a + b) / 2)      SY_PACKED_PAIR_(__vavg, , (a + b + (a + b >= 0)) >> 1)
SY_PACKED_PAIR_(__vmin, , a < b ? a : b)         SY_PACKED_PAIR_(__vmax, , a > b ? a : b)
SY_PACKED_(__vseteq, signed, a == b)             SY_PACKED_(__vcmpeq, signed, -(a == b))
SY_PACKED_(__vsetne, signed, a != b)             SY_PACKED_(__vcmpne, signed, -(a != b))
SY_PACKED_ORDER_(lt, a < b)                      SY_PACKED_ORDER_(le, a <= b)
SY_PACKED_ORDER_(gt, a > b)                      SY_PACKED_ORDER_(ge, a >= b)
SY_PACKED_PAIR_(__vabsdiff, , a < b ? b - a : a - b)

template <class Value> SY_DEVICE_ unsigned sy_distance_(unsigned x, unsigned y)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < 4 / sizeof(Value); i++)
        sum = __sad(sy_part_<Value>(x, i), sy_part_<Value>(y, i), sum);
    return sum;
}

#define SY_DISTANCE_(name, Part) \
    template <class Value = Part> SY_DEVICE_ unsigned name(unsigned x, unsigned y) { return sy_distance_<Value>(x, y); }
SY_DISTANCE_(__vsads2, short) SY_DISTANCE_(__vsadu2, unsigned short)
SY_DISTANCE_(__vsads4, signed char) SY_DISTANCE_(__vsadu4, unsigned char)

/* ---- minima and maxima for dynamic programming; `relu` makes a negative result 0 ---- */

template <bool is_max, class Word> SY_DEVICE_ Word sy_extreme_(Word x, Word y) { return (x < y) == is_max ? y : x; }

#define SY_EXTREMES_OF_(Word, name, type, pick, add) \
    SY_YIELDING_ SY_DEVICE_ Word __vi##name##3_##type(Word x, Word y, Word z) { return pick(pick(x, y), z); } \
    SY_YIELDING_ SY_DEVICE_ Word __viadd##name##_##type(Word x, Word y, Word z) { return pick((Word)(add), z); }
#define SY_RELU_EXTREMES_OF_(Word, name, type, pick, larger) \
    SY_YIELDING_ SY_DEVICE_ Word __vi##name##_##type##_relu(Word x, Word y) { return larger(pick(x, y), 0); } \
    SY_YIELDING_ SY_DEVICE_ Word __vi##name##3_##type##_relu(Word x, Word y, Word z) { return larger(__vi##name##3_##type(x, y, z), 0); } \
    SY_YIELDING_ SY_DEVICE_ Word __viadd##name##_##type##_relu(Word x, Word y, Word z) { return larger(__viadd##name##_##type(x, y, z), 0); }
#define SY_TELLING_EXTREMES_OF_(Word, name, is_max, sign) \
    SY_YIELDING_ SY_DEVICE_ Word __vib##name##_##sign##32(Word x, Word y, bool *is_x) \
    { \
        *is_x = sy_extreme_<is_max>(x, y) == x; \
        return *is_x ? x : y; \
    } \
    SY_YIELDING_ SY_DEVICE_ unsigned __vib##name##_##sign##16x2(unsigned x, unsigned y, bool *is_x_high, bool *is_x_low) \
    { \
        unsigned result = __v##name##sign##2(x, y); \
        *is_x_high = (result ^ x) >> 16 == 0, *is_x_low = (result ^ x) << 16 == 0; \
        return result; \
    }
#define SY_DYNAMIC_PROGRAMMING_(name, is_max) \
    SY_EXTREMES_OF_(int, name, s32, sy_extreme_<is_max>, 0u + x + y) \
    SY_EXTREMES_OF_(unsigned, name, u32, sy_extreme_<is_max>, x + y) \
    SY_EXTREMES_OF_(unsigned, name, s16x2, __v##name##s2, __vadd2(x, y)) \
    SY_EXTREMES_OF_(unsigned, name, u16x2, __v##name##u2, __vadd2(x, y)) \
    SY_RELU_EXTREMES_OF_(int, name, s32, sy_extreme_<is_max>, sy_extreme_<true>) \
    SY_RELU_EXTREMES_OF_(unsigned, name, s16x2, __v##name##s2, __vmaxs2) \
    SY_TELLING_EXTREMES_OF_(int, name, is_max, s) SY_TELLING_EXTREMES_OF_(unsigned, name, is_max, u)

SY_DYNAMIC_PROGRAMMING_(min, false)
SY_DYNAMIC_PROGRAMMING_(max, true)
/* clang-format on */

#endif
