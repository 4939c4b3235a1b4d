/* Measures the PTX maths library without a GPU. Its LLVM module is compiled for the host, and the hardware's
   approximations are modelled as erring by as much as NVIDIA allows, in either direction. */
#include "check/suites.h"
#include "spirv/ir/context.h"
#include <float.h>
#include <math.h>
#include <string.h>

enum { SAMPLES = 100000 };

static uint64_t random_bits(void)
{
    static uint64_t state = 0x9E3779B97F4A7C15;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static double unit_in_last_place(long double x, bool is_double)
{
    int least = is_double ? DBL_MIN_EXP - 1 : FLT_MIN_EXP - 1, exponent = x == 0 ? least : ilogbl(x);
    return ldexp(1, (exponent < least ? least : exponent) - (is_double ? DBL_MANT_DIG : FLT_MANT_DIG) + 1);
}

/* ---- the hardware ---- */

static float flushed(float x)
{
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

/* A power of two, and whatever is out of range, comes out exactly. */
static float roughly(double exact, double ulps)
{
    if (!isnormal((float)exact) || fabs(frexp(exact, &(int){0})) == 0.5)
        return flushed((float)exact);
    double error = (ulps - 0.5) * unit_in_last_place(exact, false);
    return flushed((float)fmin(random_bits() & 1 ? exact + error : exact - error, FLT_MAX));
}

float model_ex2(float x), model_lg2(float x), model_rcp(float x), model_rsqrt(float x), model_saturate(float x);
double model_double_rcp(double x), model_double_rsqrt(double x);

float model_ex2(float x)
{
    return roughly(exp2((double)flushed(x)), 2);
}

float model_lg2(float x)
{
    return roughly(log2((double)flushed(x)), 2);
}

float model_rcp(float x)
{
    return roughly(1.0 / flushed(x), 1);
}

float model_rsqrt(float x)
{
    return roughly(1 / sqrt((double)flushed(x)), 2);
}

static double flushed_double(double x)
{
    return fabs(x) < DBL_MIN ? copysign(0, x) : x;
}

double model_double_rcp(double x)
{
    return flushed_double((random_bits() & 1 ? 1 + 0x1p-19 : 1 - 0x1p-19) / flushed_double(x));
}

double model_double_rsqrt(double x)
{
    return model_double_rcp(sqrt(flushed_double(x)));
}

float model_saturate(float x)
{
    return fminf(fmaxf(x, 0), 1);
}

/* ---- the functions, with OpenCL's bounds or, where programs expect CUDA's accuracy, tighter ones ---- */

/* clang-format off */
#define UNARY(X) \
    X(exp, 3) X(exp2, 3) X(exp10, 3) X(expm1, 3) X(log, 3) X(log2, 3) X(log10, 3) X(log1p, 2) X(cbrt, 2) \
    X(sin, 4) X(cos, 4) X(tan, 5) X(asin, 4) X(acos, 4) X(atan, 5) \
    X(sinh, 4) X(cosh, 4) X(tanh, 5) X(asinh, 4) X(acosh, 4) X(atanh, 5) \
    X(erf, 4) X(erfc, 6) X(tgamma, 16) X(lgamma, 8) X(round, 0) X(logb, 0)
#define BINARY(X) X(pow, 4) X(atan2, 4) X(hypot, 2) X(fdim, 0.501) X(fmod, 0) X(remainder, 0)

#define X(name, bound)               \
    float maths_##name##_f32(float); \
    double maths_##name##_f64(double);
UNARY(X)
#undef X
#define X(name, bound)                      \
    float maths_##name##_f32(float, float); \
    double maths_##name##_f64(double, double);
BINARY(X) X(nextafter, 0)
#undef X
float maths_ldexp_f32(float, int);
double maths_ldexp_f64(double, int);
/* clang-format on */

typedef struct {
    const char *name;
    double bound;
    float (*unary_float)(float), (*binary_float)(float, float);
    double (*unary_double)(double), (*binary_double)(double, double);
    long double (*unary_exact)(long double), (*binary_exact)(long double, long double);
} function;

#define ROW(kind, name, bound) \
    {#name, bound, .kind##_float = maths_##name##_f32, .kind##_double = maths_##name##_f64, .kind##_exact = name##l},
#define UNARY_ROW(name, bound) ROW(unary, name, bound)
#define BINARY_ROW(name, bound) ROW(binary, name, bound)
static const function functions[] = {UNARY(UNARY_ROW) BINARY(BINARY_ROW)};

static const double edges[] = {0,     0x1p-1074,     0x1p-1030, DBL_MIN, 0x1p-149, 0x1p-130, FLT_MIN,
                               0.5,   0x1.fffffep-2, 1,         1.5,     2,        3,        35,
                               88.7,  89.2,          103,       128,     171.5,    180.5,    709.7,
                               710.3, 745,           1025,      FLT_MAX, DBL_MAX,  INFINITY, NAN};
enum { SIGNED_EDGES = 2 * COUNT_OF(edges) };

static double edge(unsigned index)
{
    return index % 2 ? -edges[index / 2] : edges[index / 2];
}

static double random_argument(bool is_double)
{
    double unit = (double)(int64_t)random_bits() * 0x1p-63;
    int most_exponent = is_double ? DBL_MAX_EXP : FLT_MAX_EXP, range = 2 * most_exponent + (is_double ? 50 : 21);
    switch (random_bits() % 6) {
    case 0:
        return ldexp(unit, most_exponent - (int)(random_bits() % range));
    case 1:
        return 1 + ldexp(unit, -(int)(random_bits() % 24));
    case 2:
        return rint(unit * 70000) * M_PI_2;
    case 3:
        return unit * most_exponent;
    default:
        return unit * (random_bits() % 2 ? 1.2 : 12);
    }
}

static double error_in_ulps(double got, long double want, bool is_double)
{
    double rounded = is_double ? (double)want : (float)want;
    if (isnan(rounded) || isnan(got))
        return isnan(rounded) && isnan(got) ? 0 : INFINITY;
    if (isinf(rounded) || want == 0)
        return got == rounded && !signbit(got) == !signbit(rounded) ? 0 : INFINITY;
    return (double)(fabsl(got - want) / unit_in_last_place(want, is_double));
}

static double error_at(const function *f, double x, double y, bool is_double)
{
    /* Below 0, lgamma is a difference of terms that may be far larger than itself. */
    if (f->unary_exact == lgammal && x < 0 && fabsl(lgammal(x)) < 16)
        return (double)fabsl((is_double ? f->unary_double(x) : f->unary_float(x)) - lgammal(x)) /
               unit_in_last_place(16, is_double);
    if (f->unary_exact)
        return error_in_ulps(is_double ? f->unary_double(x) : f->unary_float(x), f->unary_exact(x), is_double);
    return error_in_ulps(is_double ? f->binary_double(x, y) : f->binary_float(x, y), f->binary_exact(x, y), is_double);
}

START_TEST(is_within_its_bound)
{
    const function *f = &functions[_i / 2];
    bool is_double = _i % 2;
    double worst = 0, worst_x = 0, worst_y = 0;
    for (unsigned i = 0; i < SAMPLES; i++) {
        bool is_edge = i < SIGNED_EDGES * SIGNED_EDGES;
        double x = is_edge ? edge(i % SIGNED_EDGES) : random_argument(is_double);
        double y = is_edge ? edge(i / SIGNED_EDGES) : random_argument(is_double);
        if (!is_edge && f->binary_exact == powl &&
            i % 2) /* results of every size, which magnify the logarithm's error */
            y = fmod(y, 1) * (is_double ? DBL_MAX_EXP : FLT_MAX_EXP) * 1.2 / log2(fabs(x));
        x = is_double ? x : (float)x;
        y = is_double ? y : (float)y;
        double error = error_at(f, x, y, is_double);
        if (error > worst) {
            worst = error;
            worst_x = x;
            worst_y = y;
        }
    }
    ck_assert_msg(worst <= f->bound, "%s of %s errs by %g ULPs at %a, %a", f->name, is_double ? "double" : "float",
                  worst, worst_x, worst_y);
}
END_TEST

START_TEST(ldexp_rounds_once)
{
    for (unsigned i = 0; i < SAMPLES; i++) {
        bool is_double = i % 2;
        double x = i / 2 < SIGNED_EDGES ? edge(i / 2) : random_argument(is_double);
        int n = i % 50 < 2 ? (int)random_bits() : (int)((int64_t)random_bits() % (is_double ? 2200 : 300));
        double got = is_double ? maths_ldexp_f64(x, n) : maths_ldexp_f32((float)x, n);
        double want = is_double ? ldexp(x, n) : ldexpf((float)x, n);
        if (error_in_ulps(got, want, is_double) != 0)
            ck_abort_msg("ldexp(%a, %d) gave %a", x, n, got);
    }
}
END_TEST

START_TEST(nextafter_takes_one_step)
{
    for (unsigned i = 0; i < SIGNED_EDGES * SIGNED_EDGES; i++) {
        double x = edge(i % SIGNED_EDGES), y = edge(i / SIGNED_EDGES);
        ck_assert_double_eq(error_in_ulps(maths_nextafter_f64(x, y), nextafter(x, y), true), 0);
        ck_assert_double_eq(error_in_ulps(maths_nextafter_f32(x, y), nextafterf(x, y), false), 0);
    }
}
END_TEST

/* Programs convert these to integers, where one unit too little would show. */
START_TEST(whole_results_are_exact)
{
    for (int base = 2; base < 200; base++) {
        int64_t power = 1;
        for (int n = 0; power < 1LL << 53; n++, power *= base) {
            ck_assert_double_eq(maths_pow_f64(base, n), power);
            ck_assert(base != 2 || (maths_log2_f64(power) == n && maths_log2_f32(power) == n));
            ck_assert(base != 10 || (maths_log10_f64(power) == n && maths_log10_f32(power) == n));
        }
        ck_assert_double_eq(maths_cbrt_f64(base * base * base), base);
        ck_assert_float_eq(maths_cbrt_f32(base * base * base), base);
        ck_assert_double_eq(maths_hypot_f64(3 * base, 4 * base), 5 * base);
        ck_assert_float_eq(maths_hypot_f32(3 * base, 4 * base), 5 * base);
    }
}
END_TEST

SUITE(ptx_maths)
{
    tcase_add_loop_test(tests, is_within_its_bound, 0, 2 * COUNT_OF(functions));
    tcase_add_test(tests, ldexp_rounds_once);
    tcase_add_test(tests, nextafter_takes_one_step);
    tcase_add_test(tests, whole_results_are_exact);
}
