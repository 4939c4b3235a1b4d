/* Reads a module: its header, what it says about ids ahead of their definitions, and its functions. */
#include "spirv/binary/reader.h"
#include "spirv/optimise/optimise.h"
#include <string.h>

enum {
    SPARE_IDS = 1 << 16, /* that a module may count but not use */
    MAX_ARGUMENT_BYTES = 1 << 24,
};

static void read_header(spirv_reader *r)
{
    const uint32_t *words = r->binary.words;
    size_t count = r->binary.count;
    if (count < SPIRV_HEADER_WORDS || words[0] != SpvMagicNumber)
        spirv_malformed(r, "it does not start with a header");
    if (words[1] >> 16 != 1 || words[1] > SpvVersion)
        spirv_unsupported(r, "version %u.%u", words[1] >> 16, words[1] >> 8 & 0xff);
    if (words[3] > count + SPARE_IDS)
        spirv_unsupported(r, "%u ids in %zu words", words[3], count);
    r->id_bound = words[3];
    r->entities = IR_NEW(r->context, spirv_entity *, r->id_bound);
    r->next = r->end = words + SPIRV_HEADER_WORDS;
}

static void read_memory_model(spirv_reader *r)
{
    uint32_t addressing = spirv_take_word(r), memory = spirv_take_word(r);
    if (addressing != SpvAddressingModelPhysical64 || memory != SpvMemoryModelOpenCL)
        spirv_unsupported(r, "a memory model that is not OpenCL's with 64-bit addresses");
    r->has_memory_model = true;
}

/* ---- notes ---- */

static spirv_notes *take_notes(spirv_reader *r)
{
    spirv_entity *entity = spirv_take_id(r);
    if (entity->kind != ENTITY_UNDEFINED && r->opcode != SpvOpName)
        spirv_malformed(r, "id %u is described after its definition", r->next[-1]);
    return &entity->notes;
}

static void read_entry_point(spirv_reader *r)
{
    if (spirv_take_word(r) != SpvExecutionModelKernel)
        spirv_unsupported(r, "an entry point that is no kernel");
    spirv_notes *notes = take_notes(r);
    notes->entry_name = spirv_take_text(r);
    r->missing_kernels++;
    spirv_skip_operands(r);
}

static void read_execution_mode(spirv_reader *r)
{
    spirv_notes *notes = take_notes(r);
    uint32_t mode = spirv_take_word(r);
    if (mode == SpvExecutionModeLocalSize) {
        for (int i = 0; i < IR_DIMENSIONS; i++) {
            notes->group_size[i] = spirv_take_word(r);
            if (notes->group_size[i] == 0)
                spirv_malformed(r, "a group size of 0");
        }
    } else if (mode != SpvExecutionModeContractionOff) {
        spirv_unsupported(r, "execution mode %u", mode);
    }
}

static void read_parameter_attribute(spirv_reader *r, spirv_notes *notes)
{
    uint32_t attribute = spirv_take_word(r);
    if (attribute == SpvFunctionParameterAttributeByVal)
        notes->is_by_value = true;
    else if (attribute == SpvFunctionParameterAttributeNoAlias)
        notes->is_restrict = true;
    else
        spirv_unsupported(r, "parameter attribute %u", attribute);
}

static void read_decoration(spirv_reader *r)
{
    spirv_notes *notes = take_notes(r);
    uint32_t decoration = spirv_take_word(r);
    switch (decoration) {
    case SpvDecorationAlignment:
        notes->align = spirv_take_alignment(r);
        break;
    case SpvDecorationBuiltIn:
        notes->position = spirv_find_op(SPIRV_BUILT_IN, spirv_take_word(r));
        if (notes->position == IR_OP_COUNT)
            spirv_unsupported(r, "built-in %u", r->next[-1]);
        break;
    case SpvDecorationConstant:
        notes->is_constant = true;
        break;
    case SpvDecorationCPacked:
        notes->is_packed = true;
        break;
    case SpvDecorationFPFastMathMode:
        notes->flags |= spirv_take_word(r) & SpvFPFastMathModeFastMask ? IR_FAST_MATH : 0;
        break;
    case SpvDecorationFuncParamAttr:
        read_parameter_attribute(r, notes);
        break;
    case SpvDecorationLinkageAttributes:
        notes->link_name = spirv_take_text(r);
        notes->is_import = spirv_take_word(r) == SpvLinkageTypeImport;
        break;
    case SpvDecorationNoSignedWrap:
        notes->flags |= IR_NO_SIGNED_WRAP;
        break;
    case SpvDecorationNoUnsignedWrap:
        notes->flags |= IR_NO_UNSIGNED_WRAP;
        break;
    default:
        spirv_unsupported(r, "decoration %u", decoration);
    }
}

static void read_text(spirv_reader *r, spirv_kind kind)
{
    spirv_entity *result = spirv_take_result(r);
    result->text = spirv_take_text(r);
    result->kind = kind;
    if (kind == ENTITY_LIBRARY && strcmp(result->text, SPIRV_STANDARD_LIBRARY) != 0)
        spirv_unsupported(r, "the instruction set '%s'", result->text);
}

static bool read_location(spirv_reader *r)
{
    ir_location *location = &r->builder.location;
    if (r->opcode == SpvOpNoLine) {
        *location = (ir_location){0};
    } else if (r->opcode == SpvOpLine) {
        location->file = spirv_take(r, ENTITY_STRING)->text;
        location->line = spirv_take_word(r);
        location->column = spirv_take_word(r);
    }
    return r->opcode == SpvOpNoLine || r->opcode == SpvOpLine;
}

/* ---- functions ---- */

/* Moves to the next instruction of the current function that is more than a location. */
static SpvOp advance_in_function(spirv_reader *r)
{
    do {
        if (!spirv_advance(r))
            spirv_malformed(r, "the module ends inside a function");
    } while (read_location(r));
    return r->opcode;
}

/* The operation named by the next part of a dotted name. */
static ir_op take_op_name(const char **name)
{
    size_t length = strcspn(*name, ".");
    ir_op op = 0;
    while (op < IR_OP_COUNT && (strlen(ir_ops[op].text) != length || strncmp(ir_ops[op].text, *name, length) != 0))
        op++;
    *name += length + ((*name)[length] == '.');
    return op;
}

static void read_import(spirv_reader *r, spirv_entity *function)
{
    const char *name = function->notes.link_name;
    size_t prefix = strlen(SPIRV_IMPORT_PREFIX);
    function->op = IR_OP_COUNT;
    if (strncmp(name, SPIRV_IMPORT_PREFIX, prefix) == 0) {
        name += prefix;
        function->op = take_op_name(&name);
        function->combine = take_op_name(&name);
    }
    if (function->op == IR_OP_COUNT || !spirv_is_imported(function->op) ||
        ((ir_ops[function->op].properties & IR_COMBINES) && !spirv_combiner_for(function->combine)))
        spirv_unsupported(r, "the imported function '%s'", function->notes.link_name);
    function->kind = ENTITY_IMPORT;

    while (advance_in_function(r) == SpvOpFunctionParameter)
        spirv_skip_operands(r);
    if (r->opcode != SpvOpFunctionEnd)
        spirv_malformed(r, "an imported function has a body");
}

static void read_parameter(spirv_reader *r)
{
    ir_kernel *kernel = r->builder.kernel;
    spirv_entity *result = spirv_take_typed_result(r);
    const spirv_notes *notes = &result->notes;
    ir_param param = {.name = notes->name, .type = result->type->scalar};
    if (param.type == IR_PRIVATE_PTR && notes->is_by_value) {
        if (kernel->argument_bytes + result->type->element->size > MAX_ARGUMENT_BYTES)
            spirv_unsupported(r, "more than %d bytes of parameters", MAX_ARGUMENT_BYTES);
        param.type = IR_VOID;
        param.size = result->type->element->size;
        param.align = spirv_pointee_alignment(result);
    } else if (param.type == IR_GLOBAL_PTR) {
        param.is_restrict = notes->is_restrict;
    } else if (param.type == IR_VOID || param.type == IR_I1 || ir_is_pointer(param.type)) {
        spirv_unsupported(r, "a parameter that is no number, struct or global pointer");
    }

    uint32_t index = ir_add_param(kernel, param);
    if (param.type == IR_VOID) {
        ir_builder entry = ir_at_end(kernel, kernel->blocks.items[0]);
        result->value = ir_build(&entry, IR_PARAM_ADDRESS, IR_PRIVATE_PTR);
        result->value->index = index;
    } else {
        result->value = ir_param_value(kernel, index);
    }
    result->kind = ENTITY_VALUE;
    result->owner = kernel;
}

static void read_blocks(spirv_reader *r)
{
    for (bool is_entry = true; is_entry || r->opcode != SpvOpFunctionEnd; is_entry = false) {
        if (r->opcode != SpvOpLabel)
            spirv_malformed(r, "opcode %u stands where a block should start", r->opcode);
        spirv_read_label(r, is_entry);
        while (r->builder.block) {
            advance_in_function(r);
            if (!spirv_read_declaration(r))
                spirv_read_instruction(r);
        }
        advance_in_function(r);
    }
}

static void read_kernel(spirv_reader *r, spirv_entity *function)
{
    ir_kernel *kernel = ir_add_kernel(r->module, function->notes.entry_name);
    kernel->location = r->builder.location;
    memcpy(kernel->group_size, function->notes.group_size, sizeof kernel->group_size);
    function->kind = ENTITY_KERNEL;
    r->missing_kernels--;

    r->builder.kernel = kernel;
    while (advance_in_function(r) == SpvOpFunctionParameter)
        read_parameter(r);
    read_blocks(r);
    spirv_close_phis(r);
    IR_EACH_BLOCK (block, kernel)
        if (!block->last)
            spirv_malformed(r, "kernel '%s' uses a label that it does not define", kernel->name);
    r->builder = (ir_builder){0};

    ir_tidy(kernel);
    ir_verify(kernel);
    ir_resolve_struct_params(kernel);
}

static void read_function(spirv_reader *r)
{
    spirv_entity *function = spirv_take_typed_result(r);
    spirv_take_word(r); /* hints on inlining and purity */
    spirv_take_type(r);
    if (function->notes.entry_name)
        read_kernel(r, function);
    else if (function->notes.is_import)
        read_import(r, function);
    else
        spirv_unsupported(r, "a function that is no kernel");
}

static void read_module_instruction(spirv_reader *r)
{
    switch (r->opcode) {
    case SpvOpCapability: /* what counts is the instructions that use them */
    case SpvOpExtension:
    case SpvOpSource:
        spirv_skip_operands(r);
        break;
    case SpvOpExtInstImport:
        read_text(r, ENTITY_LIBRARY);
        break;
    case SpvOpMemoryModel:
        read_memory_model(r);
        break;
    case SpvOpEntryPoint:
        read_entry_point(r);
        break;
    case SpvOpExecutionMode:
        read_execution_mode(r);
        break;
    case SpvOpString:
        read_text(r, ENTITY_STRING);
        break;
    case SpvOpName: {
        spirv_notes *notes = take_notes(r);
        notes->name = spirv_take_text(r);
        break;
    }
    case SpvOpDecorate:
        read_decoration(r);
        break;
    case SpvOpFunction:
        read_function(r);
        break;
    default:
        if (!read_location(r) && !spirv_read_declaration(r))
            spirv_unsupported(r, "opcode %u outside a function", r->opcode);
    }
}

ir_module *spirv_read(ir_context *context, spirv_binary binary)
{
    spirv_reader r = {.context = context, .binary = binary, .start = binary.words, .module = ir_module_new(context)};
    read_header(&r);
    while (spirv_advance(&r))
        read_module_instruction(&r);
    if (!r.has_memory_model)
        spirv_malformed(&r, "the module ends with no memory model");
    if (r.missing_kernels)
        spirv_malformed(&r, "the module ends without defining each entry point");
    spirv_link_variables(&r);
    return r.module;
}
