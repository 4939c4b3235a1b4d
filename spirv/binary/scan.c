/* The reader's way through the words: instructions, their operands and ids, each checked against its bounds. */
#include "spirv/binary/reader.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ALIGNMENT = 1 << 24 };

static _Noreturn void give_up(spirv_reader *r, ir_outcome outcome, const char *format, va_list arguments)
{
    char what[512];
    (void)vsnprintf(what, sizeof what, format, arguments);
    ir_fail(r->context, outcome, "%s SPIR-V at word %td: %s", outcome == IR_INVALID ? "malformed" : "unsupported",
            r->start - r->binary.words, what);
}

void spirv_malformed(spirv_reader *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    give_up(r, IR_INVALID, format, arguments);
}

void spirv_unsupported(spirv_reader *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    give_up(r, IR_UNSUPPORTED, format, arguments);
}

void spirv_seek(spirv_reader *r, const uint32_t *start)
{
    size_t count = *start >> SpvWordCountShift, left = r->binary.words + r->binary.count - start;
    r->start = start;
    if (count == 0 || count > left)
        spirv_malformed(r, "an instruction of %zu words, with %zu left", count, left);
    r->opcode = *start & SpvOpCodeMask;
    r->next = start + 1;
    r->end = start + count;
}

bool spirv_advance(spirv_reader *r)
{
    if (spirv_words_left(r))
        spirv_unsupported(r, "opcode %u with further operands", r->opcode);
    if (r->end == r->binary.words + r->binary.count)
        return false;
    spirv_seek(r, r->end);
    return true;
}

uint32_t spirv_words_left(const spirv_reader *r)
{
    return r->end - r->next;
}

void spirv_skip_operands(spirv_reader *r)
{
    r->next = r->end;
}

uint32_t spirv_take_word(spirv_reader *r)
{
    if (!spirv_words_left(r))
        spirv_malformed(r, "opcode %u lacks an operand", r->opcode);
    return *r->next++;
}

const char *spirv_take_text(spirv_reader *r)
{
    const char *text = (const char *)r->next;
    size_t room = spirv_words_left(r) * sizeof *r->next, length = strnlen(text, room);
    if (length == room)
        spirv_malformed(r, "a string has no end");
    r->next += length / sizeof *r->next + 1;
    return ir_duplicate(r->context, text, length + 1);
}

uint32_t spirv_take_alignment(spirv_reader *r)
{
    uint32_t align = spirv_take_word(r);
    if (__builtin_popcount(align) != 1)
        spirv_malformed(r, "alignment %u is no power of two", align);
    if (align > MAX_ALIGNMENT)
        spirv_unsupported(r, "an alignment of %u", align);
    return align;
}

spirv_entity *spirv_take_id(spirv_reader *r)
{
    uint32_t id = spirv_take_word(r);
    if (id == 0 || id >= r->id_bound)
        spirv_malformed(r, "id %u is out of bounds", id);
    if (!r->entities[id])
        r->entities[id] = IR_NEW(r->context, spirv_entity, 1);
    return r->entities[id];
}

spirv_entity *spirv_peek_id(spirv_reader *r)
{
    spirv_entity *entity = spirv_take_id(r);
    r->next--;
    return entity;
}

spirv_entity *spirv_take(spirv_reader *r, spirv_kind kind)
{
    spirv_entity *entity = spirv_take_id(r);
    if (entity->kind == ENTITY_UNDEFINED)
        spirv_malformed(r, "id %u is not yet defined", r->next[-1]);
    if (entity->kind != kind)
        spirv_unsupported(r, "id %u as this operand of opcode %u", r->next[-1], r->opcode);
    return entity;
}

const spirv_layout *spirv_take_type(spirv_reader *r)
{
    return spirv_take(r, ENTITY_TYPE)->type;
}

uint64_t spirv_take_number(spirv_reader *r)
{
    const spirv_entity *constant = spirv_take(r, ENTITY_CONSTANT);
    if (constant->type->opcode != SpvOpTypeInt)
        spirv_malformed(r, "id %u is no integer", r->next[-1]);
    return constant->bits;
}

spirv_entity *spirv_take_result(spirv_reader *r)
{
    spirv_entity *entity = spirv_take_id(r);
    if (entity->kind != ENTITY_UNDEFINED)
        spirv_malformed(r, "id %u is defined twice", r->next[-1]);
    return entity;
}

spirv_entity *spirv_take_typed_result(spirv_reader *r)
{
    const spirv_layout *type = spirv_take_type(r);
    spirv_entity *entity = spirv_take_result(r);
    entity->type = type;
    return entity;
}
