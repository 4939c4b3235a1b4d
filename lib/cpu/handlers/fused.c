/* Handlers that do two operations, and round just as the two would. */
#include "lib/cpu/handlers/handlers.h"
#include "spirv/ir/meaning.h"

#define CASE(NAME, text, signature, properties, spirv, meaning) \
    case IR_##NAME:                                             \
        return meaning;

#define APPLY(T, OPS)                                                  \
    ALWAYS_INLINE TYPE_##T apply_##T(ir_op op, TYPE_##T a, TYPE_##T b) \
    {                                                                  \
        switch (op) {                                                  \
            OPS(CASE)                                                  \
        default:                                                       \
            __builtin_unreachable();                                   \
        }                                                              \
    }

APPLY(I32, IR_INTEGER_BINARY_OPS)
APPLY(F32, IR_FLOAT_BINARY_OPS)
APPLY(F64, IR_FLOAT_BINARY_OPS)

/* A macro does not expand within itself, so the list's second use is put off until its first is over. */
#define NOTHING()
#define EXPAND(...) __VA_ARGS__
#define INTEGER_OPS() BC_PAIRED_INTEGER_OPS
#define FLOAT_OPS() BC_PAIRED_FLOAT_OPS
#define ENDING_IN(SECOND, OPS, T) OPS NOTHING()()(ON_PAIR, SECOND, T)
#define PAIRS(OPS, T) EXPAND(OPS()(ENDING_IN, OPS, T))

#define NEGATIONS(T) ON_NEGATED(T, 0, -a, b, c) ON_NEGATED(T, 1, a, -b, c) ON_NEGATED(T, 2, a, b, -c)
#define EVERYTHING PAIRS(INTEGER_OPS, I32) PAIRS(FLOAT_OPS, F32) PAIRS(FLOAT_OPS, F64) NEGATIONS(F32) NEGATIONS(F64)

#define FUSED(name, T, meaning)                                     \
    ALWAYS_INLINE TYPE_##T name(TYPE_##T a, TYPE_##T b, TYPE_##T c) \
    {                                                               \
        return meaning;                                             \
    }                                                               \
    VECTOR_HANDLER(name, T, T, T, ALL_LANES)

#define ON_PAIR(FIRST, SECOND, T) \
    FUSED(FIRST##_##SECOND##_##T, T, apply_##T(IR_##SECOND, apply_##T(IR_##FIRST, a, b), c))
#define ON_NEGATED(T, which, x, y, z) FUSED(negated_##which##_##T, T, MULTIPLY_ADD(x, y, z))
EVERYTHING
#undef ON_PAIR
#undef ON_NEGATED

#define ON_PAIR(FIRST, SECOND, T) {{BC_PAIR, IR_##SECOND, IR_##T, IR_##FIRST}, vector_##FIRST##_##SECOND##_##T},
#define ON_NEGATED(T, which, ...) {{BC_NEGATED, IR_MULADD, IR_##T, which}, vector_negated_##which##_##T},
HANDLER_TABLE(fused_handlers) = {EVERYTHING{{0}, NULL}};
