/* What a generated source includes. scythe-cc compiles that source into a pack; gcc, with REFERENCE defined, compiles
   it into the program that gives the pack its answers. */
#ifndef RANDOM_KIT_H
#define RANDOM_KIT_H

#include "check/random/cases.h"

#include <math.h>
#include <string.h>

typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
typedef sy_half f16;
typedef float f32;
typedef double f64;

#ifdef REFERENCE
#include "check/random/reference.h"
#define LAUNCH(kernel, ...) kernel(__VA_ARGS__)
#define READ(buffer, first) ((void *)((char *)on->data[buffer] + (first) * on->test->buffers[buffer].element_size))
#define READ_WRITE READ
#else
#define LAUNCH(kernel, ...) sy_launch(on->queue, kernel, on->test->grids[on->round], __VA_ARGS__)
#define READ(buffer, first) sy_read(on->buffers[buffer], first, on->test->buffers[buffer].count - (first))
#define READ_WRITE(buffer, first) sy_read_write(on->buffers[buffer], first, on->test->buffers[buffer].count - (first))
#endif

static inline u32 hash_word(u32 hash, u32 word)
{
    return hash * 31 + word;
}

static inline u32 hash_long(u32 hash, u64 word)
{
    return hash_word(hash_word(hash, (u32)word), word >> 32);
}

/* Devices need not agree on the bits of a NaN. */
static inline u32 hash_float(u32 hash, f32 number)
{
    u32 bits;
    memcpy(&bits, &number, sizeof bits);
    return hash_word(hash, number == number ? bits : 1);
}

static inline u32 hash_double(u32 hash, f64 number)
{
    u64 bits;
    memcpy(&bits, &number, sizeof bits);
    return hash_long(hash, number == number ? bits : 1);
}

/* Makes a value count towards the work-item's result. */
#define NOTE(value)         \
    (hash = _Generic(value, \
         i64: hash_long,    \
         u64: hash_long,    \
         f16: hash_float,   \
         f32: hash_float,   \
         f64: hash_double,  \
         default: hash_word)(hash, value))

/* The product is exact, so it does not matter whether this fuses. */
static inline f32 multiply_add(i8 a, i16 b, f32 c)
{
#pragma STDC FP_CONTRACT ON
    return (f32)a * (f32)b + c;
}

#endif
