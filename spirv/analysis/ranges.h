/* Bounds and low bits of each integer, and the low bits of each pointer. */
#ifndef IR_RANGES_H
#define IR_RANGES_H

#include "spirv/ir/ir.h"

typedef struct {
    int64_t low, high; /* read as signed, both included; an i1 is 0 or 1 */
    uint64_t residue;  /* the value modulo 2^known_bits */
    unsigned known_bits;
} ir_range;

/* By value id of a tidy kernel. Each holds wherever the value is defined. */
const ir_range *ir_find_ranges(const ir_kernel *kernel);

ir_range ir_full_range(ir_type type);

/* The IR_NO_SIGNED_WRAP and IR_NO_UNSIGNED_WRAP that the operands' ranges prove of an ADD, SUB, MUL or SHL. */
uint32_t ir_proven_wrap_flags(const ir_range ranges[], const ir_value *instruction);

static inline bool ir_range_within(ir_range range, int64_t low, int64_t high)
{
    return range.low >= low && range.high <= high;
}

static inline unsigned ir_trailing_zeros(ir_range range)
{
    return range.residue ? (unsigned)__builtin_ctzll(range.residue) : range.known_bits;
}

#endif
