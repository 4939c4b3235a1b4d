/* Integers of any width, made of the IR's. */
#ifndef IMPORT_INTEGERS_H
#define IMPORT_INTEGERS_H

#include "spirv/ir/build.h"

/* The limbs come lowest first and have limb_type(bits). Spare high bits are zero. */
typedef struct {
    unsigned bits;
    ir_value **limbs;
} integer;

ir_type limb_type(unsigned bits);

static inline unsigned limb_count(unsigned bits)
{
    return (bits + 63) / 64;
}

/* The limbs are left for the caller to fill in. */
integer integer_new(ir_builder *b, unsigned bits);
/* The value's bits, whatever its type. */
integer integer_from(ir_builder *b, ir_value *value);
integer integer_constant(ir_builder *b, unsigned bits, int64_t number);
integer integer_resize(ir_builder *b, integer x, unsigned bits, bool is_signed);
/* As one value of an integer type. */
ir_value *integer_to(ir_builder *b, integer x, ir_type type, bool is_signed);

/* Any of IR_INTEGER_BINARY_OPS but the high products; division only up to 64 bits. */
integer integer_binary(ir_builder *b, ir_op op, integer x, integer y);
integer integer_with_constant(ir_builder *b, ir_op op, integer x, int64_t y);
/* Any of IR_INTEGER_COMPARE_OPS. */
ir_value *integer_compare(ir_builder *b, ir_op op, integer x, integer y);
integer integer_select(ir_builder *b, ir_value *condition, integer x, integer y);

#endif
