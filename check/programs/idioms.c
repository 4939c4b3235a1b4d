/* Ordinary C from which LLVM makes something unusual: odd widths, intrinsics, results in pairs, irreducible loops. */
/* options: -ffp-contract=off */
#include "check/programs/agree.h"
#include <complex.h>
#include <limits.h>

static uint64_t truth_as_float(operands *o)
{
    float minus = -(o->x > 0), plus = o->y > 0;
    double wide = -(double)(o->a < o->b);
    return mix(mix(bits_of(minus), bits_of(plus)), bits_of(wide));
}

static uint64_t odd_copies(operands *o)
{
    uint64_t word = o->a;
    memcpy(&word, o->bytes + 1, 3);
    memcpy(o->bytes + 9, &o->b, 3);
    memcpy(o->bytes + 13, &word, 7);
    memcpy(o->bytes + 21 + o->c % 8, o->bytes + 40, 5);
    return word;
}

static uint64_t odd_integers(operands *o)
{
    _BitInt(5) tiny = (_BitInt(5))o->a;
    unsigned _BitInt(24) u = (unsigned _BitInt(24))o->a, v = (unsigned _BitInt(24))o->b | 1;
    _BitInt(37) s = (_BitInt(37))o->c;
    uint64_t hash = mix(mix(u * v, u / v), (u - v) >> o->c % 24);
    hash = mix(mix(hash, s / 7), s >> o->a % 37);
    return mix(mix(hash, s < tiny), bits_of((float)s + (float)tiny));
}

static uint64_t wide_integers(operands *o)
{
    unsigned __int128 product = (unsigned __int128)o->a * o->b + o->c;
    __int128 signed_product = (__int128)(int64_t)o->a * (int64_t)o->c;
    uint64_t hash = mix(product >> 64, signed_product >> o->b % 128);
    hash = mix(hash, product % (o->c | 1));
    hash = mix(hash, signed_product / ((int64_t)o->b | 1) >> 7);
    hash = mix(hash, signed_product % ((__int128_t)(int64_t)o->b * (int64_t)o->b * -1 - 1) >> 30);
    hash = mix(mix(hash, bits_of((double)signed_product)), bits_of((float)(product >> 2)));
    hash = mix(hash, signed_product / 1024);
    hash = mix(hash, (__int128)(o->d * 1e30) >> 60);
    return mix(mix(hash, signed_product < (__int128)product), product / (~(__uint128_t)o->b >> o->c % 100));
}

static uint64_t overflow_tests(operands *o)
{
    uint32_t a = o->a, b = o->b;
    int narrow;
    int8_t tiny;
    int64_t wide;
    uint64_t unsigned_wide, hash = a && a * b / a != b;
    hash = mix(hash, o->a && o->a * o->b / o->a != o->b);
    hash = mix(hash, __builtin_add_overflow((int)a, (int)b, &narrow));
    hash = mix(hash, __builtin_sub_overflow((int8_t)a, (int8_t)b, &tiny));
    hash = mix(hash, __builtin_mul_overflow((int64_t)o->a, (int64_t)o->b, &wide));
    hash = mix(hash, __builtin_mul_overflow((int64_t)o->a, o->c, &unsigned_wide));
    return mix(mix(mix(mix(hash, narrow), tiny), wide), unsigned_wide);
}

static uint64_t rotations(operands *o)
{
    uint32_t word = o->a, by = o->c & 31;
    uint16_t half = o->b;
    uint8_t byte = o->b;
    uint64_t hash = mix(word << by | word >> (-by & 31), o->a >> (o->c & 63) | o->a << (-o->c & 63));
    hash = mix(mix(hash, (uint8_t)(byte << 3 | byte >> 5)), (uint16_t)(half >> (by & 15) | half << (-by & 15)));
    return mix(hash, o->a << 17 | o->b >> 47);
}

static uint64_t reversals(operands *o)
{
    uint32_t v = o->a;
    v = (v >> 1 & 0x55555555) | (v & 0x55555555) << 1;
    v = (v >> 2 & 0x33333333) | (v & 0x33333333) << 2;
    v = (v >> 4 & 0x0f0f0f0f) | (v & 0x0f0f0f0f) << 4;
    v = v >> 24 | (v >> 8 & 0xff00) | (v & 0xff00) << 8 | v << 24;
    uint32_t big_endian = (uint32_t)o->bytes[1] << 24 | o->bytes[2] << 16 | o->bytes[3] << 8 | o->bytes[4];
    return mix(mix(mix(v, big_endian), __builtin_bswap64(o->b)), __builtin_bswap16(o->c));
}

static uint64_t clamped_sums(operands *o)
{
    uint32_t a = o->a, b = o->b;
    int bytes = (uint8_t)a + (uint8_t)b, shorts = (int16_t)a - (int16_t)b;
    int64_t ints = (int64_t)(int)a + (int)b;
    uint64_t hash = mix(a + b < a ? UINT32_MAX : a + b, o->a > o->b ? o->a - o->b : 0);
    hash = mix(hash, (uint8_t)(bytes > 255 ? 255 : bytes));
    hash = mix(hash, (int16_t)(shorts > INT16_MAX ? INT16_MAX : shorts < INT16_MIN ? INT16_MIN : shorts));
    return mix(hash, (int)(ints > INT_MAX ? INT_MAX : ints < INT_MIN ? INT_MIN : ints));
}

static uint64_t comparisons(operands *o)
{
    int a = (int)o->a, b = (int)o->b;
    uint64_t hash = mix((a > b) - (a < b), (o->a > o->c) - (o->a < o->c));
    return mix(mix(mix(hash, abs(a / 2)), labs((long)o->c / 2)), o->a > o->b ? o->a - o->b : o->b - o->a);
}

static uint64_t conversions(operands *o)
{
    uint64_t hash = mix(bits_of((float)o->a), bits_of((float)(int64_t)o->a));
    hash = mix(mix(hash, bits_of((double)o->b)), bits_of((float)(uint32_t)o->c));
    hash = mix(mix(hash, (uint64_t)(fabs(o->d) * 5e13)), (uint32_t)(fabsf(o->x) * 4e6F));
    hash = mix(mix(hash, (int8_t)(o->y * 30)), (uint16_t)fabsf(o->x * 60));
    return mix(mix(hash, (bool)o->x), bits_of((float)o->d + (float)(int8_t)o->a));
}

static uint64_t unordered_comparisons(operands *o)
{
    float x = o->a % 3 ? o->x : NAN, y = o->b % 3 ? o->y : x;
    return !(x < y) + 2 * !(x >= y) + 4 * (x != y) + 8 * islessgreater(x, y) + 16 * isunordered(x, y) +
           32 * (x == y || isnan(x)) + 64 * isnan(x < y ? x : y) + 128 * isnan(x > y ? y : x);
}

static uint64_t complex_numbers(operands *o)
{
    float complex z = o->x + o->y * I, w = conjf(z) * z - 2 * z;
    double complex quotient = (o->d + 2 * I) / (3 - 4 * I);
    return mix(mix(bits_of(crealf(w)), bits_of(cimagf(w))), fabs(creal(quotient) - (3 * o->d - 8) / 25) < 1e-9);
}

static uint64_t sums_with_closed_forms(operands *o)
{
    uint64_t squares = 0;
    uint32_t cubes = 0;
    for (uint64_t j = 0; j < o->a % 300; j++) {
        squares += j * j;
        cubes += j * j * j;
    }
    int bits = 0, length = 0;
    for (uint64_t left = o->b; left; left &= left - 1)
        bits++;
    for (uint64_t left = o->c; left; left >>= 1)
        length++;
    return mix(mix(mix(squares, cubes), bits), length);
}

static uint64_t hints(operands *o)
{
    unsigned index = o->a % AGREE_BYTES;
    const unsigned char *bytes = __builtin_assume_aligned(o->bytes, 16);
    __builtin_prefetch(bytes + index);
    __builtin_assume(index < AGREE_BYTES);
    if (index > AGREE_BYTES)
        __builtin_unreachable();
    return __builtin_expect(index == 7, 0) ? 1 : bytes[index];
}

static void add_bytes(unsigned char *restrict to, const unsigned char *restrict from, size_t count)
{
    while (count--)
        *to++ += *from++;
}

static uint64_t restricted_helpers(operands *o)
{
    add_bytes(o->bytes, o->bytes + 40, o->a % 40);
    add_bytes(o->bytes + 40, o->bytes, o->b % 40);
    return 0;
}

static uint64_t duffs_device(operands *o)
{
    unsigned char *to = o->bytes;
    int count = (int)(o->a % 30) + 1, rounds = (count + 2) / 3;
    switch (count % 3) {
    default:
        do {
            *to++ += 1;
            __attribute__((fallthrough));
        case 2:
            *to++ ^= 0x55;
            __attribute__((fallthrough));
        case 1:
            *to++ *= 3;
        } while (--rounds > 0);
    }
    return to - o->bytes;
}

static uint64_t tangled_jumps(operands *o)
{
    uint64_t hash = o->c, steps = o->a % 20;
    if (o->b & 1)
        goto odd;
even:
    hash = mix(hash, 2);
    if (hash % 5 == 0)
        goto out;
odd:
    hash = mix(hash, steps);
    if (steps-- > 0) {
        if (hash & 8)
            goto even;
        goto odd;
    }
out:
    return hash;
}

static uint64_t switch_as_table(operands *o)
{
    switch ((int8_t)o->a % 12) {
    case -3:
        return 17;
    case 0:
        return 300;
    case 1:
    case 9:
        return 41;
    case 2:
        return 5;
    case 4 ... 7:
        return 99;
    default:
        return "abc"[o->b % 3];
    }
}

/* clang-format off */
#define CASES(X) \
    X(truth_as_float) X(odd_copies) X(odd_integers) X(wide_integers) X(overflow_tests) X(rotations) X(reversals) \
    X(clamped_sums) X(comparisons) X(conversions) X(unordered_comparisons) X(complex_numbers) \
    X(sums_with_closed_forms) X(hints) X(restricted_helpers) X(duffs_device) X(tangled_jumps) X(switch_as_table)
/* clang-format on */
#include "check/programs/agree.h"

int main(void)
{
    sy_queue *q = need(sy_queue_create(NULL));
    expect_agreement(q);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
