/* The interpreter's wide bytecode. One instruction serves a whole wave: up to BC_MAX_LANES consecutive work-items of a
   group, which follow the sweep of analysis/sweep.h and share a file of registers.

   A uniform value is a scalar, and any other a vector with a slot for each lane. Either way, a value of up to 32 bits
   is zero-extended to 32; only a vector of i1 is packed, as a word for each chunk of 32 lanes. Idle lanes hold
   rubbish, and an instruction may overwrite them unless it is a BC_MERGE. */
#ifndef BYTECODE_H
#define BYTECODE_H

#include "spirv/ir/ir.h"

enum {
    BC_CHUNK_LANES = IR_SUB_GROUP_SIZE,
    BC_MAX_CHUNKS = 16,
    BC_MAX_LANES = BC_MAX_CHUNKS * BC_CHUNK_LANES,
    BC_PIECE_LANES = 8, /* the shortest `run` of a bc_access */
    BC_ALIGN = 64,      /* of the register file: a cache line */
};

/* The operations of which any two of a kind make a BC_PAIR. The integers are of 32 bits. */
/* clang-format off */
#define BC_PAIRED_INTEGER_OPS(X, ...) \
    X(ADD, __VA_ARGS__) X(MUL, __VA_ARGS__) X(AND, __VA_ARGS__) X(OR, __VA_ARGS__) X(XOR, __VA_ARGS__) \
    X(SHL, __VA_ARGS__) X(LSHR, __VA_ARGS__) X(SMIN, __VA_ARGS__) X(SMAX, __VA_ARGS__)
#define BC_PAIRED_FLOAT_OPS(X, ...) X(FADD, __VA_ARGS__) X(FSUB, __VA_ARGS__) X(FMUL, __VA_ARGS__)
/* clang-format on */

/* Lanes that are sent to this station have returned. */
#define BC_EXIT UINT32_MAX

typedef enum {
    BC_NOTHING,
    BC_SCALAR,       /* the IR's operation, on scalars */
    BC_VECTOR,       /* on vectors */
    BC_PAIR,         /* on vectors: the operation, of the variant's result and operand 2 */
    BC_NEGATED,      /* a MULADD on vectors, with the operand that the variant numbers negated */
    BC_LOCAL_ATOMIC, /* on vectors, with no other thread to fear */
    BC_ADDRESS,      /* the scalar address of a bc_access */
    BC_SPLAT,        /* a scalar, repeated for one chunk that stands for all */
    BC_SCALAR_COPY,
    BC_COPY,
    BC_MERGE, /* copies the active lanes alone */

    /* These have a bc_transfer. */
    BC_JUMP,
    BC_BRANCH, /* jumps if the operation, a comparison of scalars, gives `sense` */
    BC_FORK,   /* the lanes whose operand is `sense` jump; the others go on */
    BC_SPLIT,  /* only the lanes whose operand is `sense` go on, to a BC_LEAVE; with none, skips to the target */
    BC_LEAVE,  /* jumps, and goes on with the lanes that BC_SPLIT held back */
    BC_READY,  /* ends the set-up */
} bc_kind;

typedef enum { BC_INDEX_SIGNED, BC_INDEX_UNSIGNED, BC_INDEX_WIDE } bc_index; /* i32 extended either way, or i64 */
typedef enum { BC_UNKNOWN, BC_CONSECUTIVE, BC_SAME } bc_pattern;             /* of the lanes' addresses */

#define BC_ACCESS_VARIANT(index, pattern) ((index) * 3 + (pattern))

/* What picks a handler. Where only the width matters, the type is the integer of that width. */
typedef struct {
    uint8_t kind;
    uint8_t op;
    uint8_t type;    /* the result's; for a comparison, a store or ILOGB the operand's */
    uint8_t variant; /* a conversion's source type, an atomic's `combine`, or BC_ACCESS_VARIANT */
} bc_opcode;

typedef struct {
    uint32_t offset;     /* in the register file */
    uint32_t chunk_mask; /* ANDed with a chunk's offset in the vector: all ones, or 0 for a splat */
} bc_register;

/* The address is operand 0, a scalar, + operand 1 * scale + displacement. The IR's other operands follow. */
typedef struct {
    uint64_t displacement, scale;
    uint32_t ahead; /* bytes to where a later group probably makes this access, if that is worth fetching */
    uint8_t step;   /* between the indices of neighbouring elements; 0 if they cannot be neighbours */
    uint8_t run;    /* 8, 16 or 32: each aligned run of this many lanes lies in one row, and keeps to the pattern */
    uint8_t index;  /* a bc_index */
} bc_access;

typedef struct {
    int32_t distance; /* to the target, in instructions */
    uint32_t station; /* where the lanes wait if others are due first */
    bool sense;
} bc_transfer;

enum { BC_MAX_OPERANDS = 4 };

/* Some operations differ from the IR's. PARAM_ADDRESS is the address of the argument block. LOCAL_MEMORY is that of
   the group's local memory plus `bits`, and VARIABLE that of each lane's private memory plus `bits`. */
typedef struct {
    bc_opcode opcode;
    bc_register result, operands[BC_MAX_OPERANDS];
    union {
        uint64_t bits; /* a constant, a dimension or an offset */
        bc_access access;
        bc_transfer transfer;
    };
    const ir_value *source; /* may be NULL */
} bc_instruction;

typedef struct {
    /* The set-up comes first. It runs once a launch for each wave of a group; the body then runs for every group. */
    IR_LIST(bc_instruction) code;
    uint32_t body;

    uint32_t lanes; /* of a wave: a multiple of BC_CHUNK_LANES */
    uint32_t register_bytes;
    uint32_t station_count;
    uint64_t local_bytes;       /* of the variables; the launch's own follow */
    uint64_t interleaved_bytes; /* those of them that hold the group's private variables */
    uint64_t private_bytes;     /* otherwise, from one work-item's to the next's */
    bool has_lone_waves;        /* each runs to its end before the next starts, so all may use one private memory */
    uint32_t memory_align;      /* of both */
} bc_program;

/* Takes a lowered kernel, which it changes. The result lives in the kernel's context. */
bc_program bc_emit(ir_kernel *kernel);

#endif
