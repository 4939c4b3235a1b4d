/* sy_half rounds to nearest even in every conversion and operation; the bit functions work in their argument's width.
 */
#include "check/programs/agree.h"

static sy_half half_from_bits(uint16_t bits)
{
    sy_half h;
    memcpy(&h, &bits, sizeof h);
    return h;
}

/* All NaNs are alike. */
static uint64_t mix_half(uint64_t hash, sy_half h)
{
    return h != h ? mix(hash, 1) : mix_bytes(hash, &h, sizeof h);
}

static uint64_t conversions(operands *o)
{
    sy_half h = half_from_bits(o->a);
    uint64_t hash = h == h ? mix(bits_of((float)h), bits_of(h)) : 0;
    hash = mix_half(mix_half(hash, (sy_half)(o->x * 100)), (sy_half)(o->y * 1e-5F));
    hash = mix_half(mix_half(hash, (sy_half)(o->d / 5)), (sy_half)(int)(o->b % 70000));
    return mix(mix_half(hash, (sy_half)(int64_t)o->c), (int)(sy_half)o->x);
}

/* A double just beside a tie would become one if it went by way of float. */
static uint64_t ties(operands *o)
{
    uint16_t bits = o->a % 0x7bff;
    double tie = ((double)half_from_bits(bits) + half_from_bits(bits + 1)) / 2;
    uint64_t hash = mix_half(mix_half(0, (sy_half)tie), (sy_half)(float)-tie);
    return mix_half(mix_half(hash, (sy_half)(tie * (1 + 0x1p-40))), (sy_half)(tie * (1 - 0x1p-40)));
}

static uint64_t arithmetic(operands *o)
{
    sy_half a = half_from_bits(o->a), b = half_from_bits(o->b), x = (sy_half)o->x, y = (sy_half)o->y;
    sy_half product = x * y;
    uint64_t hash = mix_half(mix_half(mix_half(mix_half(0, a + b), a * b), a / b), -a);
    hash = mix_half(mix_half(mix_half(hash, x - y), product + x), (sy_half)sqrtf(x));
    return mix(mix_half(hash, a < b ? a : y), (a == b) + 2 * (a <= b));
}

static uint64_t in_memory(operands *o)
{
    static const sy_half table[] = {0.1, -65504, 6e-8};
    sy_half *halves = (sy_half *)o->bytes, own[3] = {(sy_half)o->x, (sy_half)o->y};
    own[o->a % 3] += table[o->b % 3];
    for (int i = 0; i < 3; i++)
        halves[o->c % 8 + i] = own[i];
    return 0;
}

#define MIX_COUNTS(T) hash = mix(hash, sy_popcount((T)o->a) + 100 * sy_clz((T)o->a) + 10000 * sy_ctz((T)o->a))

static uint64_t bit_counts(operands *o)
{
    uint64_t hash = __builtin_parityll(o->b) + 2 * __builtin_ffs((int)o->b) + 200 * __builtin_clrsbll((long)o->c);
    MIX_COUNTS(int8_t);
    MIX_COUNTS(uint8_t);
    MIX_COUNTS(int16_t);
    MIX_COUNTS(int);
    MIX_COUNTS(unsigned);
    MIX_COUNTS(long);
    MIX_COUNTS(unsigned long long);
    return hash;
}

static uint64_t high_products(operands *o)
{
    uint64_t hash = mix(sy_mul_hi(o->a, o->b), sy_mul_hi((int64_t)o->a, (int64_t)o->c));
    return mix(mix(hash, sy_mul_hi((unsigned)o->a, (unsigned)o->b)), sy_mul_hi((int)o->b, (int)o->c));
}

#define CASES(X) X(conversions) X(ties) X(arithmetic) X(in_memory) X(bit_counts) X(high_products)
#include "check/programs/agree.h"

int main(void)
{
    EXPECT(sy_clz((uint8_t)1) == 7 && sy_ctz((short)0) == 16 && sy_popcount(-1L) == 64, "the host miscounts bits");
    EXPECT(sy_mul_hi(-2L, 3L) == -1 && sy_mul_hi(~0U, ~0U) == ~1U, "the host's high products are wrong");
    sy_queue *q = need(sy_queue_create(NULL));
    expect_agreement(q);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
