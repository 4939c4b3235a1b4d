/* Reads types, constants and variables. */
#include "spirv/binary/reader.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The first keeps sums of sizes from overflowing, and the second bounds the work for each byte of an initialiser. */
#define MAX_TYPE_BYTES (UINT64_C(1) << 36)
enum { MAX_DEPTH = 32 };

/* ---- types ---- */

static spirv_layout scalar_layout(ir_type type)
{
    return (spirv_layout){.scalar = type, .size = ir_type_bytes(type), .align = ir_type_bytes(type)};
}

static spirv_layout read_number_type(spirv_reader *r)
{
    uint32_t bits = spirv_take_word(r);
    bool is_integer = r->opcode == SpvOpTypeInt;
    if (is_integer)
        spirv_take_word(r); /* signedness, which instructions carry for themselves */
    for (ir_type type = IR_I8; type <= IR_F64; type++)
        if (ir_is_integer(type) == is_integer && ir_type_bits(type) == bits)
            return scalar_layout(type);
    spirv_unsupported(r, "a number of %u bits", bits);
}

static spirv_layout read_pointer_type(spirv_reader *r)
{
    uint32_t storage_class = spirv_take_word(r);
    spirv_layout layout = scalar_layout(IR_GLOBAL_PTR);
    layout.scalar = spirv_find_pointer_type(storage_class);
    if (layout.scalar == IR_VOID && storage_class != SpvStorageClassInput)
        spirv_unsupported(r, "storage class %u", storage_class);
    layout.element = spirv_take_type(r);
    return layout;
}

static spirv_layout read_vector_type(spirv_reader *r)
{
    const spirv_layout *element = spirv_take_type(r);
    uint32_t count = spirv_take_word(r), padded = count == 3 ? 4 : count;
    if (element->scalar == IR_VOID || padded < 2 || padded > 16 || __builtin_popcount(padded) != 1)
        spirv_malformed(r, "a vector needs 2, 3, 4, 8 or 16 scalars");
    uint32_t size = element->size * padded;
    return (spirv_layout){.size = size, .align = size, .depth = 1, .element = element, .count = count};
}

static spirv_layout read_array_type(spirv_reader *r)
{
    const spirv_layout *element = spirv_take_type(r);
    spirv_layout layout = {.align = element->align, .depth = element->depth + 1, .element = element};
    layout.count = spirv_take_number(r);
    if (__builtin_mul_overflow(layout.count, element->size, &layout.size))
        layout.size = UINT64_MAX;
    return layout;
}

static spirv_layout read_struct_type(spirv_reader *r, bool is_packed)
{
    spirv_layout layout = {.align = 1, .count = spirv_words_left(r)};
    layout.members = IR_NEW(r->context, const spirv_layout *, layout.count);
    layout.offsets = IR_NEW(r->context, uint64_t, layout.count);
    for (uint32_t i = 0; i < layout.count; i++) {
        const spirv_layout *member = layout.members[i] = spirv_take_type(r);
        uint32_t align = is_packed ? 1 : member->align;
        layout.offsets[i] = ir_align_up(layout.size, align);
        layout.size = layout.offsets[i] + member->size;
        if (align > layout.align)
            layout.align = align;
        if (member->depth >= layout.depth)
            layout.depth = member->depth + 1;
    }
    layout.size = ir_align_up(layout.size, layout.align);
    return layout;
}

static spirv_layout read_layout(spirv_reader *r, const spirv_notes *notes)
{
    switch (r->opcode) {
    case SpvOpTypeBool:
        return scalar_layout(IR_I1);
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return read_number_type(r);
    case SpvOpTypePointer:
        return read_pointer_type(r);
    case SpvOpTypeVector:
        return read_vector_type(r);
    case SpvOpTypeArray:
        return read_array_type(r);
    case SpvOpTypeStruct:
        return read_struct_type(r, notes->is_packed);
    default: /* void, or a function, whose parameters repeat their types */
        spirv_skip_operands(r);
        return (spirv_layout){.align = 1};
    }
}

static void read_type(spirv_reader *r)
{
    spirv_entity *result = spirv_take_result(r);
    spirv_layout layout = read_layout(r, &result->notes);
    layout.opcode = r->opcode;
    if (layout.size > MAX_TYPE_BYTES)
        spirv_unsupported(r, "a type of more than %" PRIu64 " GiB", MAX_TYPE_BYTES >> 30);
    if (layout.depth > MAX_DEPTH)
        spirv_unsupported(r, "types nested more than %d deep", MAX_DEPTH);
    result->kind = ENTITY_TYPE;
    result->type = ir_duplicate(r->context, &layout, sizeof layout);
}

/* ---- constants ---- */

static void read_scalar_constant(spirv_reader *r)
{
    spirv_entity *result = spirv_take_typed_result(r);
    ir_type type = result->type->scalar;
    if (r->opcode == SpvOpConstant) {
        if (type == IR_I1 || !(ir_is_integer(type) || ir_is_float(type)))
            spirv_malformed(r, "a constant of a type that is no number");
        uint64_t low = spirv_take_word(r), high = ir_type_bits(type) == 64 ? spirv_take_word(r) : 0;
        result->bits = (high << 32 | low) & ir_type_mask(type);
    } else if (r->opcode == SpvOpConstantTrue || r->opcode == SpvOpConstantFalse) {
        if (type != IR_I1)
            spirv_malformed(r, "a truth value of a type that is not bool");
        result->bits = r->opcode == SpvOpConstantTrue;
    }
    result->kind = r->opcode == SpvOpUndef ? ENTITY_UNDEF : ENTITY_CONSTANT;
}

static const spirv_entity *take_initialiser(spirv_reader *r, const spirv_layout *type)
{
    const spirv_entity *constant = spirv_take_id(r);
    spirv_kind kind = constant->kind;
    bool is_constant =
        kind == ENTITY_CONSTANT || kind == ENTITY_UNDEF || kind == ENTITY_COMPOSITE || kind == ENTITY_ADDRESS;
    if (!is_constant || constant->type != type)
        spirv_malformed(r, "id %u is no constant of the right type", r->next[-1]);
    return constant;
}

static void read_composite(spirv_reader *r)
{
    spirv_entity *result = spirv_take_typed_result(r);
    const spirv_layout *type = result->type;
    if (type->count != spirv_words_left(r))
        spirv_malformed(r, "%u constants for a type of %" PRIu64 " members", spirv_words_left(r), type->count);
    if (type->scalar != IR_VOID)
        spirv_malformed(r, "a composite of a scalar type");
    for (uint32_t i = 0; i < type->count; i++) {
        const spirv_layout *member = type->members ? type->members[i] : type->element;
        spirv_part part = {type->members ? type->offsets[i] : i * member->size, take_initialiser(r, member)};
        if (member->size)
            IR_PUSH(r->context, result->parts, part);
    }
    result->kind = ENTITY_COMPOSITE;
}

static void read_address(spirv_reader *r)
{
    spirv_entity *result = spirv_take_typed_result(r);
    uint32_t opcode = spirv_take_word(r);
    if ((opcode != SpvOpBitcast && opcode != SpvOpPtrAccessChain) || result->type->scalar != IR_GLOBAL_PTR)
        spirv_unsupported(r, "opcode %u in a constant", opcode);
    const spirv_entity *base = spirv_take(r, ENTITY_ADDRESS);
    uint64_t elements = opcode == SpvOpPtrAccessChain ? spirv_take_number(r) : 0;
    result->variable = base->variable;
    result->addend = (int64_t)(base->addend + elements * base->type->element->size);
    result->kind = ENTITY_ADDRESS;
}

/* ---- variables ---- */

uint32_t spirv_pointee_alignment(const spirv_entity *pointer)
{
    return pointer->notes.align ? pointer->notes.align : pointer->type->element->align;
}

typedef struct {
    ir_context *context;
    ir_variable *variable;
    uint8_t *bytes; /* NULL until one is not zero */
} filling;

static void fill(filling *f, uint64_t offset, const spirv_entity *constant)
{
    if (constant->kind == ENTITY_COMPOSITE) {
        for (uint32_t i = 0; i < constant->parts.count; i++)
            fill(f, offset + constant->parts.items[i].offset, constant->parts.items[i].constant);
    } else if (constant->kind == ENTITY_ADDRESS) {
        IR_PUSH(f->context, f->variable->relocations, (ir_relocation){offset, constant->variable, constant->addend});
    } else if (constant->bits) {
        if (!f->bytes)
            f->bytes = IR_NEW(f->context, uint8_t, f->variable->size);
        memcpy(f->bytes + offset, &constant->bits, constant->type->size);
    }
}

static const ir_variable *read_global(spirv_reader *r, const spirv_entity *result)
{
    const spirv_layout *type = result->type->element;
    ir_variable *variable = ir_add_global(r->module, result->notes.name, type->size, spirv_pointee_alignment(result));
    variable->is_constant = result->notes.is_constant;
    if (spirv_words_left(r)) {
        const spirv_entity *initialiser = take_initialiser(r, type);
        r->initial_bytes += initialiser->kind == ENTITY_COMPOSITE ? type->size : 0;
        if (r->initial_bytes > SPIRV_MAX_INITIAL_BYTES)
            spirv_unsupported(r, "more than %d MiB of initial data", SPIRV_MAX_INITIAL_BYTES >> 20);
        filling f = {r->context, variable, NULL};
        fill(&f, 0, initialiser);
        variable->initial = f.bytes;
    }
    return variable;
}

/* It has only an index, and no space, until spirv_link_variables. */
static const ir_variable *read_forward_variable(spirv_reader *r, const char *link_name)
{
    size_t prefix = strlen(SPIRV_VARIABLE_PREFIX);
    char *end = NULL;
    unsigned long index = strncmp(link_name, SPIRV_VARIABLE_PREFIX, prefix) ? 0 : strtoul(link_name + prefix, &end, 10);
    if (!end || *end || index > UINT32_MAX)
        spirv_unsupported(r, "the imported variable '%s'", link_name);
    ir_variable *forward = IR_NEW(r->context, ir_variable, 1);
    forward->index = index;
    return forward;
}

static void read_variable(spirv_reader *r)
{
    spirv_entity *result = spirv_take_typed_result(r);
    const spirv_notes *notes = &result->notes;
    ir_type space = spirv_find_pointer_type(spirv_take_word(r));
    if (result->type->opcode != SpvOpTypePointer || result->type->scalar != space || space == IR_GENERIC_PTR)
        spirv_malformed(r, "a variable's type does not fit its storage class");
    if ((space == IR_PRIVATE_PTR) != (r->builder.kernel != NULL))
        spirv_malformed(r, "a variable is in the wrong place for its storage class");

    if (space == IR_GLOBAL_PTR) {
        result->variable = notes->is_import ? read_forward_variable(r, notes->link_name) : read_global(r, result);
        result->kind = ENTITY_ADDRESS;
    } else if (space == IR_VOID) {
        if (!(ir_ops[notes->position].properties & IR_IS_POSITION))
            spirv_unsupported(r, "an input variable that is no built-in");
        result->kind = ENTITY_BUILT_IN;
    } else {
        result->kind = ENTITY_VARIABLE;
    }
}

void spirv_link_variables(spirv_reader *r)
{
    const ir_module *module = r->module;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const ir_variable *variable = module->variables.items[i];
        for (uint32_t k = 0; k < variable->relocations.count; k++) {
            ir_relocation *relocation = &variable->relocations.items[k];
            if (relocation->target->index >= module->variables.count)
                spirv_malformed(r, "variable %u is imported but never defined", relocation->target->index);
            relocation->target = module->variables.items[relocation->target->index];
        }
    }
}

bool spirv_read_declaration(spirv_reader *r)
{
    switch (r->opcode) {
    case SpvOpTypeVoid:
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector:
    case SpvOpTypeArray:
    case SpvOpTypeStruct:
    case SpvOpTypePointer:
    case SpvOpTypeFunction:
        read_type(r);
        return true;
    case SpvOpConstant:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstantNull:
    case SpvOpUndef:
        read_scalar_constant(r);
        return true;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        read_composite(r);
        return true;
    case SpvOpSpecConstantOp:
        read_address(r);
        return true;
    case SpvOpVariable:
        read_variable(r);
        return true;
    default:
        return false;
    }
}
