/* How the IR is spelt in SPIR-V: what the writer and the reader must agree on. doc/formats.md says it in words. */
#ifndef SPIRV_MAPPING_H
#define SPIRV_MAPPING_H

#include "spirv/ir/ir.h"
#include <spirv/unified1/OpenCL.std.h>
#include <spirv/unified1/spirv.h>

#define SPIRV_STANDARD_LIBRARY "OpenCL.std"
/* An imported function is named by this, the operation, its `combine` if it has one, and its types, joined by dots. */
#define SPIRV_IMPORT_PREFIX "scythe."
/* With its index, the name under which an initialiser reaches a variable that is not yet defined. */
#define SPIRV_VARIABLE_PREFIX "scythe.variable."

enum {
    SPIRV_HEADER_WORDS = 5,
    SPIRV_MAX_INITIAL_BYTES = 1 << 28, /* in one module */
};

typedef enum { SPIRV_CUSTOM, SPIRV_CORE, SPIRV_STANDARD, SPIRV_BUILT_IN } spirv_form;

typedef struct {
    spirv_form form;
    uint32_t number; /* an SpvOp, an OpenCLstd_Entrypoints or an SpvBuiltIn */
} spirv_spelling;

extern const spirv_spelling spirv_spellings[IR_OP_COUNT];

/* The instructions that stand for an operation's `combine`; SpvOpNop where there is none. */
typedef struct {
    ir_op combine;
    SpvOp atomic, group;
} spirv_combiner;

/* The searches give IR_OP_COUNT, IR_VOID, SpvOpNop or NULL if they find nothing. */
ir_op spirv_find_op(spirv_form form, uint32_t number);
const spirv_combiner *spirv_combiner_for(ir_op combine);
const spirv_combiner *spirv_find_combiner(SpvOp opcode);

/* AND, OR and XOR of i1. */
SpvOp spirv_logical_opcode(ir_op op);
ir_op spirv_find_logical_op(SpvOp opcode);

SpvGroupOperation spirv_group_operation(ir_op op);
ir_op spirv_find_group_op(uint32_t operation);

SpvStorageClass spirv_storage_class(ir_type pointer);
ir_type spirv_find_pointer_type(uint32_t storage_class);

/* Whether the operation may be stored as a call of an imported function. */
bool spirv_is_imported(ir_op op);

#endif
