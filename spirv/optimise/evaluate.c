#include "spirv/optimise/evaluate.h"
#include "spirv/ir/meaning.h"

#define CASE(NAME, text, signature, properties, spirv, meaning) \
    case IR_##NAME:                                             \
        *result = (meaning);                                    \
        return true;

#define DEFINE_INTEGER_EVALUATOR(T)                                \
    static bool evaluate_##T(ir_op op, T a, T b, uint64_t *result) \
    {                                                              \
        switch (op) {                                              \
            IR_INTEGER_UNARY_OPS(CASE)                             \
            IR_INTEGER_BINARY_OPS(CASE)                            \
            IR_INTEGER_COMPARE_OPS(CASE)                           \
        default:                                                   \
            return false;                                          \
        }                                                          \
    }

#define DEFINE_FLOAT_EVALUATOR(T)                                     \
    static bool evaluate_##T(ir_op op, T a, T b, T c, double *result) \
    {                                                                 \
        switch (op) {                                                 \
            IR_FLOAT_UNARY_OPS(CASE)                                  \
            IR_FLOAT_BINARY_OPS(CASE)                                 \
            IR_FLOAT_TERNARY_OPS(CASE)                                \
            IR_FLOAT_COMPARE_OPS(CASE)                                \
        default:                                                      \
            return false;                                             \
        }                                                             \
    }

DEFINE_INTEGER_EVALUATOR(uint8_t)
DEFINE_INTEGER_EVALUATOR(uint16_t)
DEFINE_INTEGER_EVALUATOR(uint32_t)
DEFINE_INTEGER_EVALUATOR(uint64_t)
DEFINE_FLOAT_EVALUATOR(float)
DEFINE_FLOAT_EVALUATOR(double)

static bool evaluate_integers(ir_op op, ir_type type, uint64_t a, uint64_t b, uint64_t *result)
{
    return type <= IR_I8    ? evaluate_uint8_t(op, a, b, result)
           : type == IR_I16 ? evaluate_uint16_t(op, a, b, result)
           : type == IR_I32 ? evaluate_uint32_t(op, a, b, result)
                            : evaluate_uint64_t(op, a, b, result);
}

/* The program may have changed this thread's rounding, or have it flush subnormals. */
static bool has_default_floating_point(void)
{
    volatile float least = 0x1p-149F, one = 1, small = 0x1p-26F;
    return least + least != 0 && one + small == one && one - small == one;
}

static bool evaluate_floats(const ir_value *instruction, const uint64_t operands[], uint64_t *result)
{
    ir_type type = instruction->operands[0]->type;
    double x[3] = {0}, number;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        x[i] = ir_float_value(type, operands[i]);
    /* Whether MULADD is fused is also the device's choice. */
    if (type == IR_F16 || instruction->op == IR_MULADD ||
        !(type == IR_F32 ? evaluate_float(instruction->op, (float)x[0], (float)x[1], (float)x[2], &number)
                         : evaluate_double(instruction->op, x[0], x[1], x[2], &number)))
        return false;
    *result = instruction->type == IR_I1 ? number != 0 : ir_float_bits(type, number);
    return !isnan(number);
}

static bool evaluate_float_conversion(ir_op op, ir_type to, ir_type from, uint64_t bits, uint64_t *result)
{
    double number = op == IR_S_TO_F   ? (double)ir_sign_extend(from, bits)
                    : op == IR_U_TO_F ? (double)bits
                                      : ir_float_value(from, bits);
    /* Up to here a double holds every integer, so nothing is rounded twice. */
    bool is_small = fabs(number) < 0x1p53;
    if (ir_is_float(to)) {
        *result = ir_float_bits(to, number);
        return is_small || (op == IR_FCONVERT && !isnan(number));
    }
    *result = is_small ? (uint64_t)(int64_t)number : 0;
    return is_small;
}

static bool evaluate_unmasked(const ir_value *instruction, const uint64_t operands[], uint64_t *result)
{
    ir_op op = instruction->op;
    ir_type from = instruction->operands[0]->type;
    switch (op) {
    case IR_TRUNC:
    case IR_ZEXT:
    case IR_BITCAST:
    case IR_PTR_TO_INT:
        *result = operands[0];
        return true;
    case IR_SEXT:
        *result = ir_sign_extend(from, operands[0]);
        return true;
    case IR_FCONVERT:
    case IR_S_TO_F:
    case IR_U_TO_F:
    case IR_F_TO_S:
    case IR_F_TO_U:
        return has_default_floating_point() &&
               evaluate_float_conversion(op, instruction->type, from, operands[0], result);
    default:
        if (ir_is_float(from))
            return has_default_floating_point() && evaluate_floats(instruction, operands, result);
        return evaluate_integers(op, from, operands[0], operands[instruction->operand_count > 1], result);
    }
}

bool ir_evaluate(const ir_value *instruction, const uint64_t operands[], uint64_t *result)
{
    if (!ir_has(instruction, IR_IS_PURE) || ir_has(instruction, IR_IS_LIBRARY) || !instruction->operand_count ||
        !evaluate_unmasked(instruction, operands, result))
        return false;
    *result &= ir_type_mask(instruction->type);
    return true;
}
