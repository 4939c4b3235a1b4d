/* What the files of the writer share. */
#ifndef SPIRV_WRITER_H
#define SPIRV_WRITER_H

#include "spirv/binary/mapping.h"
#include "spirv/binary/spirv.h"

/* In the order that a module must have them. */
typedef enum {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_LIBRARIES,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_MODES,
    SECTION_STRINGS,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_IMPORTS,
    SECTION_CODE,
    SECTION_COUNT
} spirv_section;

typedef struct {
    ir_context *context;
    bool for_driver;

    struct {
        IR_LIST(uint32_t) words;
        uint32_t last; /* where its last instruction starts */
    } sections[SECTION_COUNT];
    uint32_t last_id;
    struct spirv_memo **memos;
    uint32_t memo_count, memo_capacity;

    uint32_t *global_addresses; /* by variable index; 0 until it is defined */
} spirv_writer;

/* The ids of one kernel. An address is a pointer to bytes. */
typedef struct {
    spirv_writer *writer;
    const ir_kernel *kernel;
    uint32_t *values, *blocks, *variable_addresses;
    uint32_t *params;      /* for a struct, its address */
    uint32_t local_memory; /* for a driver: the last parameter */
    uint32_t half_scratch; /* for a driver: a private i16, through which halves are converted */
    uint32_t built_ins[IR_OP_COUNT];
    ir_location location; /* of the OpLine in force */
} spirv_function;

/* A list of words as two arguments, the array and its length. */
#define WORDS(...) (const uint32_t[]){0, __VA_ARGS__} + 1, COUNT_OF(((const uint32_t[]){0, __VA_ARGS__})) - 1

/* ---- assemble.c ---- */

uint32_t spirv_new_id(spirv_writer *w);
void spirv_emit(spirv_writer *w, spirv_section section, SpvOp opcode, const uint32_t *operands, size_t count);
/* These lengthen the section's last instruction. */
void spirv_extend(spirv_writer *w, spirv_section section, const uint32_t *operands, size_t count);
void spirv_extend_text(spirv_writer *w, spirv_section section, const char *text);
spirv_binary spirv_finish(spirv_writer *w);

/* A place for the id of something that is written once. It starts as 0. */
uint32_t *spirv_memo(spirv_writer *w, SpvOp kind, const void *key, size_t bytes);

void spirv_require(spirv_writer *w, SpvCapability capability);
void spirv_require_extension(spirv_writer *w, const char *name);
/* An OpString or an OpExtInstImport. */
uint32_t spirv_text_id(spirv_writer *w, spirv_section section, SpvOp opcode, const char *text);
void spirv_name(spirv_writer *w, uint32_t id, const char *name);
void spirv_link(spirv_writer *w, uint32_t id, const char *name, SpvLinkageType linkage);
#define spirv_decorate(w, ...) spirv_emit(w, SECTION_DECORATIONS, SpvOpDecorate, WORDS(__VA_ARGS__))

/* A type, if `type` is 0, or a constant. Equal ones share an id. */
uint32_t spirv_declare(spirv_writer *w, SpvOp opcode, uint32_t type, const uint32_t *operands, size_t count);
/* A pointer type points at bytes. */
uint32_t spirv_type(spirv_writer *w, ir_type type);
uint32_t spirv_pointer_type(spirv_writer *w, ir_type space, uint32_t pointee);
uint32_t spirv_array_type(spirv_writer *w, uint32_t element, uint64_t length);
/* Some type of that size, as well aligned as integers can make it. */
uint32_t spirv_storage_type(spirv_writer *w, uint64_t size, uint32_t align);
uint32_t spirv_constant(spirv_writer *w, ir_type type, uint64_t bits);

/* ---- write_data.c ---- */

/* `initialiser` may be 0. */
uint32_t spirv_write_variable(spirv_writer *w, const ir_variable *variable, uint32_t type, uint32_t initialiser);
void spirv_write_globals(spirv_writer *w, const ir_module *module);

/* ---- write_code.c ---- */

void spirv_write_location(spirv_function *f, ir_location location);
void spirv_write_instruction(spirv_function *f, const ir_value *instruction);

#endif
