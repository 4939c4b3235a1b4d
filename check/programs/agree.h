/* Runs small functions in a kernel and on the host, on the same operands, and compares what they return and write.

   A program includes this twice: first for the types, then, with CASES(X) defined as X(function) X(function) ...,
   for the kernel and for `expect_agreement`. One kernel serves all, since drivers are slow to compile each. */
#ifndef AGREE_H
#define AGREE_H

#include "check/programs/expect.h"

enum { AGREE_SAMPLES = 200, AGREE_BYTES = 96 };

/* Each work-item has its own, in global memory, and may change them. The floats are finite and of moderate size. */
typedef struct {
    _Alignas(16) unsigned char bytes[AGREE_BYTES];
    uint64_t a, b, c;
    float x, y;
    double d;
} operands;

static inline uint64_t mix(uint64_t hash, uint64_t value)
{
    return (hash ^ value ^ hash >> 29) * 0x9E3779B97F4A7C15;
}

static inline uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t count)
{
#pragma nounroll /* which would only slow the drivers' compilers */
    for (size_t i = 0; i < count; i++)
        hash = mix(hash, ((const unsigned char *)bytes)[i]);
    return hash;
}

static inline uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

#else

#define AGREE_NUMBER(function) CASE_##function,
#define AGREE_NAME(function) #function,
#define AGREE_CALL(function) \
    case CASE_##function:    \
        return function(o);
enum { CASES(AGREE_NUMBER) CASE_COUNT };

static uint64_t run_case(size_t number, operands *o)
{
    switch (number) {
        CASES(AGREE_CALL)
    default:
        return 0;
    }
}

SY_KERNEL static void run_cases(operands *all, uint64_t *results)
{
    size_t i = sy_global_id(1) * AGREE_SAMPLES + sy_global_id(0);
    results[i] = run_case(sy_global_id(1), &all[i]);
}

/* Often at the edge of some width. */
static uint64_t random_operand(void)
{
    uint64_t high = random_u32(), any = high << 32 | random_u32();
    uint64_t edge = (UINT64_C(1) << (8 * random_int(1, 8) - 1) << random_int(0, 1)) + random_int(-1, 1);
    uint64_t kinds[] = {any, any, any >> random_int(1, 63), edge, -edge, random_int(-2, 3)};
    return kinds[random_u32() % COUNT(kinds)];
}

static void randomise(operands *o)
{
    for (size_t i = 0; i < sizeof o->bytes; i++)
        o->bytes[i] = random_u32();
    o->a = random_operand();
    o->b = random_operand();
    o->c = random_operand();
    o->x = random_int(0, 9) ? random_float(-1000, 1000) : (float)random_int(-4, 4) / 2;
    o->y = random_float(-4, 4);
    o->d = random_float(-1, 1) * 1e6 / 3;
}

static void expect_agreement(sy_queue *q)
{
    static const char *const names[] = {CASES(AGREE_NAME)};
    static operands given[CASE_COUNT * AGREE_SAMPLES], changed[COUNT(given)];
    static uint64_t results[COUNT(given)];
    for (size_t i = 0; i < COUNT(given); i++)
        randomise(&given[i]);
    memcpy(changed, given, sizeof given);

    sy_buffer *all = sy_buffer_wrap(changed, COUNT(changed)), *out = sy_buffer_wrap(results, COUNT(results));
    sy_launch(q, run_cases, sy_range(AGREE_SAMPLES, CASE_COUNT), sy_read_write(all), sy_overwrite(out));
    EXPECT_OK(sy_buffer_destroy(all));
    EXPECT_OK(sy_buffer_destroy(out));

    for (size_t number = 0; number < CASE_COUNT; number++) {
        int failures_before = expect_failures;
        for (size_t i = number * AGREE_SAMPLES; i < (number + 1) * AGREE_SAMPLES; i++) {
            operands o = given[i];
            uint64_t want = run_case(number, &o);
            bool wrote_alike = memcmp(o.bytes, changed[i].bytes, sizeof o.bytes) == 0;
            EXPECT(results[i] == want && wrote_alike, "%s of a %#lx, b %#lx, c %#lx, x %a gave %#lx, not %#lx%s",
                   names[number], given[i].a, given[i].b, given[i].c, given[i].x, results[i], want,
                   wrote_alike ? "" : ", and wrote other bytes");
            if (expect_failures > failures_before)
                break;
        }
    }
}

#endif
