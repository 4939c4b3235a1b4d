/* The functions that kernels spend their time in, as vector code that needs no call and so spills no register. Each
   reduces its argument and sums a short series, with fused multiply-adds. */
#include "tools/hostcode/emit/emitter.h"

#include <float.h>
#include <math.h>

typedef struct {
    int fraction_bits, bias;
    double least_normal, greatest;
    unsigned exp_terms, log_terms, sine_terms;
    double ln2[2], pi[3];  /* as sums */
    double greatest_angle; /* that `pi` reduces well enough */
} float_format;

/* clang-format off */
static const float_format single = {
    23, 127, FLT_MIN, FLT_MAX, .exp_terms = 8, .sine_terms = 6, .greatest_angle = 1e5,
    .ln2 = {0x1.62e430p-1, -0x1.05c610p-29}, .pi = {0x1.921fb6p+1, -0x1.777a5cp-24, -0x1.ee59dap-49}};
static const float_format twice = {
    52, 1023, DBL_MIN, DBL_MAX, .exp_terms = 14, .log_terms = 9, .sine_terms = 10, .greatest_angle = 1e9,
    .ln2 = {M_LN2, 0x1.abc9e3b39803fp-56}, .pi = {M_PI, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109}};
/* Doubles on the way to a float. */
static const float_format roomy = {52, 1023, DBL_MIN, DBL_MAX, .exp_terms = 8, .log_terms = 5};
/* clang-format on */

static const double log2_of_2[] = {1, 0}, log10_of_2[] = {0x1.344136p-2, -0x1.ec10c0p-27};

enum { MOST_TERMS = 14, CURRENT_ROUNDING = 4 };

typedef struct {
    const emitter *e;
    const float_format *format;
    LLVMTypeRef type, bits_type;
} workshop;

static LLVMValueRef number(const workshop *w, double x)
{
    return real(w->type, x);
}

static LLVMValueRef bits_of(const workshop *w, LLVMValueRef x)
{
    return LLVMBuildBitCast(w->e->b, x, w->bits_type, "");
}

static LLVMValueRef from_bits(const workshop *w, LLVMValueRef bits)
{
    return LLVMBuildBitCast(w->e->b, bits, w->type, "");
}

static LLVMValueRef test(const workshop *w, LLVMRealPredicate predicate, LLVMValueRef x, double y)
{
    return LLVMBuildFCmp(w->e->b, predicate, x, number(w, y), "");
}

static LLVMValueRef add_times(const workshop *w, LLVMValueRef sum, LLVMValueRef x, double factor)
{
    return multiply_add(w->e, x, number(w, factor), sum);
}

static LLVMValueRef polynomial(const workshop *w, LLVMValueRef x, const double terms[], unsigned count)
{
    LLVMValueRef sum = number(w, terms[count - 1]);
    for (unsigned i = count - 1; i-- > 0;)
        sum = multiply_add(w->e, sum, x, number(w, terms[i]));
    return sum;
}

/* A sum with this is rounded to an integer, which its low bits then hold. */
static double rounder(const workshop *w)
{
    return ldexp(1.5, w->format->fraction_bits);
}

/* ---- exponentials ---- */

/* In two factors, since 2^n itself may be out of range. */
static LLVMValueRef scale_in_two_steps(const workshop *w, LLVMValueRef x, LLVMValueRef rounded)
{
    const emitter *e = w->e;
    LLVMValueRef n = binary_constant(e, LLVMAdd, bits_of(w, rounded), 2 * w->format->bias);
    LLVMValueRef half = binary_constant(e, LLVMLShr, n, 1), rest = binary(e, LLVMSub, n, half);
    x = binary(e, LLVMFMul, x, from_bits(w, binary_constant(e, LLVMShl, half, w->format->fraction_bits)));
    return binary(e, LLVMFMul, x, from_bits(w, binary_constant(e, LLVMShl, rest, w->format->fraction_bits)));
}

/* An intrinsic of AVX-512 takes one register at a time. `y` may be NULL; with one, it also takes a way to round. */
static LLVMValueRef on_each_register(const workshop *w, const char *name, LLVMValueRef x, LLVMValueRef y)
{
    const emitter *e = w->e;
    unsigned lanes = w->format == &single ? e->plan->lanes : e->plan->lanes / 2,
             count = LLVMGetVectorSize(w->type) / lanes;
    LLVMValueRef results[2 * MOST_PIECES], all = LLVMConstAllOnes(LLVMIntTypeInContext(e->llvm, lanes));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef part = slice(e, x, i * lanes, lanes);
        results[i] =
            intrinsic(e, name, NULL,
                      y ? VALUES(part, slice(e, y, i * lanes, lanes), part, all, integer(e->i32, CURRENT_ROUNDING))
                        : VALUES(part, part, all));
    }
    return concatenate(e, results, count);
}

/* `log_of_2` is to the same base, as a sum. What would underflow is not computed, since that can be very slow. */
static LLVMValueRef exponential(const workshop *w, LLVMValueRef x, const double log_of_2[2])
{
    const emitter *e = w->e;
    const float_format *format = w->format;
    double terms[MOST_TERMS] = {1}, greatest = (format->bias + 2) * log_of_2[0];
    for (unsigned i = 1; i < format->exp_terms; i++)
        terms[i] = terms[i - 1] * (M_LN2 / (log_of_2[0] + log_of_2[1])) / i;
    LLVMValueRef vanishes = test(w, LLVMRealOLT, x, -(format->bias + format->fraction_bits + 1) * log_of_2[0]);
    x = choose(e, vanishes, number(w, 0), choose(e, test(w, LLVMRealOGT, x, greatest), number(w, greatest), x));

    LLVMValueRef rounded = add_times(w, number(w, rounder(w)), x, 1 / log_of_2[0]);
    LLVMValueRef n = binary(e, LLVMFSub, rounded, number(w, rounder(w)));
    LLVMValueRef rest = add_times(w, add_times(w, x, n, -log_of_2[0]), n, -log_of_2[1]);
    LLVMValueRef sum = polynomial(w, rest, terms, format->exp_terms);
    const char *scale = format == &single ? "llvm.x86.avx512.mask.scalef.ps.512" : "llvm.x86.avx512.mask.scalef.pd.512";
    sum = e->plan->isa->has_mask_registers ? on_each_register(w, scale, sum, n) : scale_in_two_steps(w, sum, rounded);
    return choose(e, vanishes, number(w, 0), sum);
}

/* ---- logarithms ---- */

/* log(1 + f). Floats have a minimax fit; doubles use 2 atanh(s), with s = f / (2 + f) and so 2s = f - sf. */
static LLVMValueRef log_near_one(const workshop *w, LLVMValueRef f)
{
    static const double fit[] = {-0x1.fffffap-2, 0x1.5556f2p-2, -0x1.0004aep-2, 0x1.98d332p-3,
                                 -0x1.535aaep-3, 0x1.317eccp-3, -0x1.2510ecp-3, 0x1.66032ep-4};
    static const double odd[] = {2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19};
    const emitter *e = w->e;
    if (w->format == &single)
        return multiply_add(e, binary(e, LLVMFMul, polynomial(w, f, fit, COUNT_OF(fit)), f), f, f);
    LLVMValueRef s = binary(e, LLVMFDiv, f, binary(e, LLVMFAdd, f, number(w, 2))), square = binary(e, LLVMFMul, s, s);
    LLVMValueRef rest =
        multiply_add(e, polynomial(w, square, odd, w->format->log_terms), square, LLVMBuildFNeg(e->b, f, ""));
    return multiply_add(e, s, rest, f);
}

/* Of a positive normal number, which is 2^n times a factor between the square roots of 1/2 and 2. */
static LLVMValueRef logarithm(const workshop *w, LLVMValueRef x, bool is_binary)
{
    const emitter *e = w->e;
    int fraction_bits = w->format->fraction_bits;
    LLVMValueRef one = bits_of(w, number(w, 1));
    LLVMValueRef shifted = binary(e, LLVMAdd, bits_of(w, x), binary(e, LLVMSub, one, bits_of(w, number(w, M_SQRT1_2))));
    LLVMValueRef fraction = binary_constant(e, LLVMAnd, shifted, (INT64_C(1) << fraction_bits) - 1);
    LLVMValueRef factor = from_bits(w, binary(e, LLVMAdd, fraction, bits_of(w, number(w, M_SQRT1_2))));
    LLVMValueRef biased =
        binary(e, LLVMOr, binary_constant(e, LLVMLShr, shifted, fraction_bits), bits_of(w, number(w, rounder(w))));
    LLVMValueRef n = binary(e, LLVMFSub, from_bits(w, biased), number(w, rounder(w) + w->format->bias));
    LLVMValueRef rest = log_near_one(w, binary(e, LLVMFSub, factor, number(w, 1)));
    return is_binary ? add_times(w, n, rest, M_LOG2E) : add_times(w, rest, n, M_LN2);
}

static LLVMValueRef is_not_positive_normal(const workshop *w, LLVMValueRef x)
{
    const emitter *e = w->e;
    LLVMValueRef least = bits_of(w, number(w, w->format->least_normal));
    LLVMValueRef span = binary(e, LLVMSub, bits_of(w, number(w, w->format->greatest)), least);
    return LLVMBuildICmp(e->b, LLVMIntUGT, binary(e, LLVMSub, bits_of(w, x), least), span, "");
}

/* ---- others ---- */

/* Takes off a whole number of half turns, and for a cosine adds a quarter turn. */
static LLVMValueRef sine(const workshop *w, LLVMValueRef x, LLVMValueRef size, bool is_cosine)
{
    const emitter *e = w->e;
    LLVMValueRef half_turns = add_times(w, number(w, is_cosine ? 0.5 : rounder(w)), size, M_1_PI);
    LLVMValueRef rounded = is_cosine ? binary(e, LLVMFAdd, half_turns, number(w, rounder(w))) : half_turns;
    LLVMValueRef n = binary(e, LLVMFSub, rounded, number(w, rounder(w))), rest = size;
    n = is_cosine ? binary(e, LLVMFSub, n, number(w, 0.5)) : n;
    for (unsigned i = 0; i < COUNT_OF(w->format->pi); i++)
        rest = add_times(w, rest, n, -w->format->pi[i]);

    double terms[MOST_TERMS] = {-1. / 6};
    for (unsigned i = 1; i < w->format->sine_terms; i++)
        terms[i] = -terms[i - 1] / ((2 * i + 2) * (2 * i + 3));
    LLVMValueRef square = binary(e, LLVMFMul, rest, rest);
    LLVMValueRef series = polynomial(w, square, terms, w->format->sine_terms);
    LLVMValueRef result = bits_of(w, multiply_add(e, binary(e, LLVMFMul, series, square), rest, rest));
    result =
        binary(e, LLVMXor, result, binary_constant(e, LLVMShl, bits_of(w, rounded), w->format == &single ? 31 : 63));
    return from_bits(w, is_cosine ? result
                                  : binary(e, LLVMXor, result, binary(e, LLVMXor, bits_of(w, x), bits_of(w, size))));
}

/* One of Newton's steps from the hardware's 14 bits. For zero and infinity it fails, and the estimate is exact. */
static LLVMValueRef reciprocal_root(const workshop *w, LLVMValueRef x)
{
    const emitter *e = w->e;
    LLVMValueRef y = on_each_register(w, "llvm.x86.avx512.rsqrt14.ps.512", x, NULL);
    LLVMValueRef excess = multiply_add(e, binary(e, LLVMFMul, x, y), y, number(w, -1));
    LLVMValueRef better = multiply_add(e, binary(e, LLVMFMul, y, number(w, -0.5)), excess, y);
    return choose(e, test(w, LLVMRealORD, excess, 0), better, y);
}

/* Of floats, through doubles, since y magnifies the logarithm's error. */
static LLVMValueRef power(const emitter *e, LLVMValueRef x, LLVMValueRef y, LLVMValueRef *is_hard)
{
    workshop w = {e, &roomy, shaped_like(x, lane_type(e, IR_F64)), shaped_like(x, e->i64)};
    LLVMValueRef base = LLVMBuildFPExt(e->b, x, w.type, "");
    LLVMValueRef exponent = binary(e, LLVMFMul, logarithm(&w, base, true), LLVMBuildFPExt(e->b, y, w.type, ""));
    *is_hard = binary(e, LLVMOr, is_not_positive_normal(&w, base), test(&w, LLVMRealUNO, exponent, 0));
    return LLVMBuildFPTrunc(e->b, exponential(&w, exponent, log2_of_2), LLVMTypeOf(x), "");
}

LLVMValueRef inline_maths(const emitter *e, const ir_value *value, LLVMValueRef x, LLVMValueRef y,
                          LLVMValueRef *is_hard)
{
    bool is_single = value->type == IR_F32;
    workshop w = {e, is_single ? &single : &twice, LLVMTypeOf(x), shaped_like(x, is_single ? e->i32 : e->i64)};
    switch (value->op) {
    case IR_EXP:
        return exponential(&w, x, w.format->ln2);
    case IR_EXP2:
        return exponential(&w, x, log2_of_2);
    case IR_EXP10:
        return is_single ? exponential(&w, x, log10_of_2) : NULL;
    case IR_LOG:
    case IR_LOG2:
        *is_hard = is_not_positive_normal(&w, x);
        return logarithm(&w, x, value->op == IR_LOG2);
    case IR_SIN:
    case IR_COS: {
        LLVMValueRef size = simple_intrinsic(e, "llvm.fabs", VALUES(x));
        *is_hard = test(&w, LLVMRealOGT, size, w.format->greatest_angle);
        return sine(&w, x, size, value->op == IR_COS);
    }
    case IR_POW:
        return is_single ? power(e, x, y, is_hard) : NULL;
    case IR_RSQRT:
        return is_single && e->plan->isa->has_mask_registers ? reciprocal_root(&w, x) : NULL;
    default:
        return NULL;
    }
}
