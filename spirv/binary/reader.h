/* What the files of the reader share. It makes one pass, in which each id becomes an entity. It checks what it relies
   on itself, and leaves the types of operands and the rules of SSA to ir_verify. */
#ifndef SPIRV_READER_H
#define SPIRV_READER_H

#include "spirv/binary/mapping.h"
#include "spirv/binary/spirv.h"
#include "spirv/ir/build.h"

typedef struct spirv_layout spirv_layout;
typedef struct spirv_entity spirv_entity;

/* A type. */
struct spirv_layout {
    SpvOp opcode;   /* that declared it */
    ir_type scalar; /* IR_VOID unless one value of the IR holds it */
    uint64_t size;
    uint32_t align;
    uint32_t depth;              /* of nested composites */
    const spirv_layout *element; /* of an array or a vector; a pointer's pointee */
    uint64_t count;              /* of elements or members */
    const spirv_layout **members;
    uint64_t *offsets;
};

/* What names, decorations and modes said of an id before it was defined. */
typedef struct {
    const char *name, *entry_name, *link_name;
    bool is_import, is_constant, is_packed, is_by_value, is_restrict;
    uint32_t align, flags;
    ir_op position; /* for a built-in variable */
    uint32_t group_size[IR_DIMENSIONS];
} spirv_notes;

typedef struct {
    uint64_t offset;
    const spirv_entity *constant;
} spirv_part;

typedef enum {
    ENTITY_UNDEFINED,
    ENTITY_STRING,
    ENTITY_LIBRARY,
    ENTITY_TYPE,
    ENTITY_IMPORT,
    ENTITY_KERNEL,
    ENTITY_LABEL,
    ENTITY_CONSTANT, /* a scalar, or all zeros */
    ENTITY_UNDEF,
    ENTITY_COMPOSITE,
    ENTITY_ADDRESS,  /* in one of the module's variables */
    ENTITY_VARIABLE, /* private or local; it joins a kernel when that first uses it */
    ENTITY_BUILT_IN,
    ENTITY_POSITIONS, /* the vector in a built-in variable */
    ENTITY_VALUE,
} spirv_kind;

struct spirv_entity {
    spirv_kind kind;
    const spirv_layout *type; /* for a type, itself */
    const ir_kernel *owner;   /* of a label, a value or `variable` */
    bool is_in_constant;      /* of a value: it is known to point into a constant variable */
    spirv_notes notes;
    union {
        const char *text;
        uint64_t bits;
        IR_LIST(spirv_part) parts; /* those that take space */
        struct {
            const ir_variable *variable;
            int64_t addend;
        };
        struct {
            ir_op op, combine;
        };
        ir_block *block;
        ir_value *value;
    };
};

/* A phi, whose operands may be defined after it. */
typedef struct {
    ir_value *phi;
    const uint32_t *start, *operands;
} spirv_open_phi;

typedef struct {
    ir_context *context;
    spirv_binary binary;
    ir_module *module;
    spirv_entity **entities;
    uint32_t id_bound;

    const uint32_t *start, *next, *end; /* of the current instruction */
    SpvOp opcode;

    bool has_memory_model;
    uint32_t missing_kernels; /* entry points that are not yet defined */
    uint64_t initial_bytes;

    ir_builder builder; /* its kernel is NULL outside one, and its block between blocks */
    IR_LIST(spirv_open_phi) phis;
} spirv_reader;

/* ---- scan.c ---- */

/* Both say at which word. */
_Noreturn void spirv_malformed(spirv_reader *r, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void spirv_unsupported(spirv_reader *r, const char *format, ...) PRINTF_LIKE(2);

/* Makes the instruction at `start` the current one. */
void spirv_seek(spirv_reader *r, const uint32_t *start);
/* Moves on from an instruction that has been read whole. False at the end of the module. */
bool spirv_advance(spirv_reader *r);

/* These take operands from the current instruction. */
uint32_t spirv_words_left(const spirv_reader *r);
void spirv_skip_operands(spirv_reader *r);
uint32_t spirv_take_word(spirv_reader *r);
const char *spirv_take_text(spirv_reader *r);
uint32_t spirv_take_alignment(spirv_reader *r);
/* It need not be defined yet. Peeking leaves it to be taken. */
spirv_entity *spirv_take_id(spirv_reader *r);
spirv_entity *spirv_peek_id(spirv_reader *r);
spirv_entity *spirv_take(spirv_reader *r, spirv_kind kind);
const spirv_layout *spirv_take_type(spirv_reader *r);
/* The id of an integer constant. */
uint64_t spirv_take_number(spirv_reader *r);
/* The id that the instruction defines. Define it after taking the operands, so that it cannot be one of them. */
spirv_entity *spirv_take_result(spirv_reader *r);
/* A result type and then a result. */
spirv_entity *spirv_take_typed_result(spirv_reader *r);

/* ---- read_data.c ---- */

/* Reads the current instruction if it declares a type, a constant or a variable. */
bool spirv_read_declaration(spirv_reader *r);
/* Points each relocation that went through an import at the variable itself. */
void spirv_link_variables(spirv_reader *r);
/* Of what a variable or a struct parameter points at. */
uint32_t spirv_pointee_alignment(const spirv_entity *pointer);

/* ---- read_code.c ---- */

void spirv_read_label(spirv_reader *r, bool is_entry);
void spirv_read_instruction(spirv_reader *r);
void spirv_close_phis(spirv_reader *r);

#endif
