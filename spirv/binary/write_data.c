/* Writes variables, and the initial data and relocations of the module's own. */
#include "spirv/binary/writer.h"
#include <stdlib.h>
#include <string.h>

/* Within SPIR-V's limits on the members of a struct and the words of an instruction. */
enum { MAX_MEMBERS = 4096 };

/* A constant that is part of an initialiser. */
typedef struct {
    uint32_t id, type;
    bool has_address; /* which makes it a specialisation constant */
} piece;

typedef IR_LIST(piece) piece_list;

uint32_t spirv_write_variable(spirv_writer *w, const ir_variable *variable, uint32_t type, uint32_t initialiser)
{
    spirv_section section = variable->space == IR_PRIVATE_PTR ? SECTION_CODE : SECTION_GLOBALS;
    uint32_t pointer_type = spirv_pointer_type(w, variable->space, type), id = spirv_new_id(w);
    spirv_emit(w, section, SpvOpVariable, WORDS(pointer_type, id, spirv_storage_class(variable->space)));
    spirv_extend(w, section, &initialiser, initialiser != 0);
    spirv_name(w, id, variable->name);
    spirv_decorate(w, id, SpvDecorationAlignment, variable->align);
    if (variable->is_constant)
        spirv_decorate(w, id, SpvDecorationConstant);
    return id;
}

static const char *link_name(spirv_writer *w, const ir_variable *variable)
{
    return ir_format(w->context, SPIRV_VARIABLE_PREFIX "%u", variable->index);
}

static uint32_t *import_of(spirv_writer *w, const ir_variable *variable)
{
    return spirv_memo(w, SpvOpVariable, &variable->index, sizeof variable->index);
}

/* SPIR-V has no forward reference to a variable, but a module may import what it exports. */
static uint32_t address_of(spirv_writer *w, const ir_variable *variable)
{
    if (w->global_addresses[variable->index])
        return w->global_addresses[variable->index];
    uint32_t *id = import_of(w, variable);
    if (!*id) {
        *id = spirv_new_id(w);
        spirv_emit(w, SECTION_GLOBALS, SpvOpVariable,
                   WORDS(spirv_type(w, IR_GLOBAL_PTR), *id, SpvStorageClassCrossWorkgroup));
        spirv_link(w, *id, link_name(w, variable), SpvLinkageTypeImport);
    }
    return *id;
}

static piece address_piece(spirv_writer *w, const ir_relocation *relocation)
{
    uint32_t type = spirv_type(w, IR_GLOBAL_PTR), base = address_of(w, relocation->target);
    uint32_t addend = spirv_constant(w, IR_I64, relocation->addend);
    return (piece){spirv_declare(w, SpvOpSpecConstantOp, type, WORDS(SpvOpPtrAccessChain, base, addend)), type, true};
}

static void add_bytes(spirv_writer *w, piece_list *pieces, const ir_variable *variable, uint64_t from, uint64_t end)
{
    while (from < end) {
        ir_type type = end - from >= 8 ? IR_I64 : IR_I8;
        uint64_t bits = 0;
        if (variable->initial)
            memcpy(&bits, variable->initial + from, ir_type_bytes(type));
        IR_PUSH(w->context, *pieces, (piece){spirv_constant(w, type, bits), spirv_type(w, type), false});
        from += ir_type_bytes(type);
    }
}

/* An array if the pieces are of one type, otherwise a packed struct. */
static piece join(spirv_writer *w, const piece *pieces, uint32_t count)
{
    uint32_t *ids = IR_NEW(w->context, uint32_t, count), *types = IR_NEW(w->context, uint32_t, count);
    bool is_array = true, has_address = false;
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = pieces[i].id;
        types[i] = pieces[i].type;
        is_array &= types[i] == types[0];
        has_address |= pieces[i].has_address;
    }
    uint32_t type =
        is_array ? spirv_array_type(w, types[0], count) : spirv_declare(w, SpvOpTypeStruct, 0, types, count);
    SpvOp opcode = has_address ? SpvOpSpecConstantComposite : SpvOpConstantComposite;
    return (piece){spirv_declare(w, opcode, type, ids, count), type, has_address};
}

static int by_offset(const void *a, const void *b)
{
    uint64_t x = ((const ir_relocation *)a)->offset, y = ((const ir_relocation *)b)->offset;
    return (x > y) - (x < y);
}

static piece_list cut_into_pieces(spirv_writer *w, const ir_variable *variable)
{
    piece_list pieces = {0};
    uint64_t done = 0;
    uint32_t count = variable->relocations.count;
    if (count) {
        ir_relocation *sorted = ir_duplicate(w->context, variable->relocations.items, count * sizeof *sorted);
        qsort(sorted, count, sizeof *sorted, by_offset);
        for (uint32_t i = 0; i < count; i++) {
            add_bytes(w, &pieces, variable, done, sorted[i].offset);
            IR_PUSH(w->context, pieces, address_piece(w, &sorted[i]));
            done = sorted[i].offset + ir_type_bytes(IR_GLOBAL_PTR);
        }
    }
    add_bytes(w, &pieces, variable, done, variable->size);
    return pieces;
}

static bool has_contents(const ir_variable *variable)
{
    return variable->size && (variable->initial || variable->relocations.count);
}

static piece initialiser_of(spirv_writer *w, const ir_variable *variable)
{
    if (!has_contents(variable)) {
        uint32_t type = spirv_storage_type(w, variable->size, variable->align);
        return (piece){spirv_declare(w, SpvOpConstantNull, type, WORDS()), type, false};
    }
    piece_list pieces = cut_into_pieces(w, variable);
    while (pieces.count > 1) {
        uint32_t joined = 0;
        for (uint32_t first = 0; first < pieces.count; first += MAX_MEMBERS) {
            uint32_t left = pieces.count - first;
            pieces.items[joined++] = join(w, pieces.items + first, left < MAX_MEMBERS ? left : MAX_MEMBERS);
        }
        pieces.count = joined;
    }
    return pieces.items[0];
}

void spirv_write_globals(spirv_writer *w, const ir_module *module)
{
    uint64_t initial_bytes = 0;
    w->global_addresses = IR_NEW(w->context, uint32_t, module->variables.count);
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const ir_variable *variable = module->variables.items[i];
        initial_bytes += has_contents(variable) ? variable->size : 0;
        if (initial_bytes > SPIRV_MAX_INITIAL_BYTES)
            ir_fail(w->context, IR_UNSUPPORTED, "with '%s', the tables that kernels use take more than %d MiB",
                    variable->name, SPIRV_MAX_INITIAL_BYTES >> 20);

        piece initialiser = initialiser_of(w, variable);
        uint32_t id = spirv_write_variable(w, variable, initialiser.type, initialiser.id);
        if (*import_of(w, variable))
            spirv_link(w, id, link_name(w, variable), SpvLinkageTypeExport);
        w->global_addresses[i] =
            initialiser.type == spirv_type(w, IR_I8)
                ? id
                : spirv_declare(w, SpvOpSpecConstantOp, spirv_type(w, IR_GLOBAL_PTR), WORDS(SpvOpBitcast, id));
    }
}
