/* Under -ffast-math a device may take its hardware's approximations, but ordinary arguments still get close answers. */
/* options: -ffast-math */
#include "check/programs/expect.h"

enum { SAMPLES = 500 };

/* clang-format off */
#define FORMULAS(X) \
    X(x / y) X(1 / x) X(sqrt(x)) X(y / sqrt(x)) X(sy_rsqrt(x)) X(x * y - x) X(exp(y)) X(exp2(y)) X(exp(x) * exp(y)) \
    X(log(x)) X(log2(x)) X(log10(x)) X(sin(y)) X(cos(y)) X(sin(x / 8) / cos(x / 8)) X(tanh(y)) X(atan2(y, x)) \
    X(pow(x, y)) X(pow(y, 5)) X(pow(y, n)) X(pow(x, -1.5F)) X(pow(x, 1.0F / 3)) X(pow(10, y)) X(fmod(x, 11)) \
    X(fmin(x, y) + fmax(x, y)) X(y < x ? y : x) X(floor(y) + round(x))
/* clang-format on */

#include <tgmath.h>

#define TEXT(formula) #formula,
static const char *const formulas[] = {FORMULAS(TEXT)};

#define STORE(formula) *results++ = (float)(formula);

SY_KERNEL void evaluate(const sy_float2 *given, int n, float results[])
{
    float x = given[sy_global_id(0)].x, y = given[sy_global_id(0)].y;
    results += sy_global_id(0) * COUNT(formulas);
    FORMULAS(STORE)
}

static void evaluate_closely(double x, double y, int n, float *results)
{
    FORMULAS(STORE)
}

int main(void)
{
    static sy_float2 given[SAMPLES];
    static float got[SAMPLES * COUNT(formulas)];
    for (int i = 0; i < SAMPLES; i++)
        given[i] = (sy_float2){random_float(0.01F, 10), random_float(-3, 3)};

    sy_queue *q = need(sy_queue_create(NULL));
    sy_buffer *in = sy_buffer_wrap(given, SAMPLES), *out = sy_buffer_wrap(got, COUNT(got));
    sy_launch(q, evaluate, sy_range(SAMPLES), sy_read(in), 3, sy_overwrite(out));
    EXPECT_OK(sy_buffer_destroy(in));
    EXPECT_OK(sy_buffer_destroy(out));
    EXPECT_OK(sy_queue_destroy(q));

    for (size_t i = 0; i < SAMPLES; i++) {
        float want[COUNT(formulas)], *own = &got[i * COUNT(formulas)];
        evaluate_closely(given[i].x, given[i].y, 3, want);
        for (size_t f = 0; f < COUNT(formulas); f++)
            EXPECT(close_to(own[f], want[f], 1e-3), "%s at %g, %g is %g, not %g", formulas[f], given[i].x, given[i].y,
                   own[f], want[f]);
    }
    return verdict();
}
