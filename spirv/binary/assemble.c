/* The writer's words: sections, instructions, and the types and constants that are declared once. */
#include "spirv/binary/writer.h"
#include <string.h>

enum { VERSION_1_0 = 0x10000, MAX_INSTRUCTION_WORDS = 0xffff };

uint32_t spirv_new_id(spirv_writer *w)
{
    return ++w->last_id;
}

void spirv_emit(spirv_writer *w, spirv_section section, SpvOp opcode, const uint32_t *operands, size_t count)
{
    w->sections[section].last = w->sections[section].words.count;
    IR_PUSH(w->context, w->sections[section].words, 1U << SpvWordCountShift | opcode);
    spirv_extend(w, section, operands, count);
}

void spirv_extend(spirv_writer *w, spirv_section section, const uint32_t *operands, size_t count)
{
    uint32_t last = w->sections[section].last;
    if (w->sections[section].words.count - last + count > MAX_INSTRUCTION_WORDS)
        ir_fail(w->context, IR_UNSUPPORTED, "a name or a list of operands is too long for SPIR-V");
    for (size_t i = 0; i < count; i++)
        IR_PUSH(w->context, w->sections[section].words, operands[i]);
    w->sections[section].words.items[last] += count << SpvWordCountShift;
}

void spirv_extend_text(spirv_writer *w, spirv_section section, const char *text)
{
    size_t length = strlen(text), count = length / 4 + 1;
    uint32_t *words = IR_NEW(w->context, uint32_t, count);
    memcpy(words, text, length + 1);
    spirv_extend(w, section, words, count);
}

spirv_binary spirv_finish(spirv_writer *w)
{
    const uint32_t header[SPIRV_HEADER_WORDS] = {SpvMagicNumber, VERSION_1_0, 0, w->last_id + 1, 0};
    size_t count = SPIRV_HEADER_WORDS;
    for (int i = 0; i < SECTION_COUNT; i++)
        count += w->sections[i].words.count;

    uint32_t *words = IR_NEW(w->context, uint32_t, count), *end = mempcpy(words, header, sizeof header);
    for (int i = 0; i < SECTION_COUNT; i++)
        if (w->sections[i].words.count)
            end = mempcpy(end, w->sections[i].words.items, w->sections[i].words.count * sizeof *words);
    return (spirv_binary){words, count};
}

/* ---- what is written once ---- */

struct spirv_memo {
    struct spirv_memo *next;
    uint32_t hash, id;
    SpvOp kind;
    size_t bytes;
    unsigned char key[];
};

static uint32_t hash_key(SpvOp kind, const unsigned char *key, size_t bytes)
{
    uint64_t hash = kind;
    for (size_t i = 0; i < bytes; i++)
        hash = ir_hash(hash, key[i]);
    return hash;
}

static void link_memo(spirv_writer *w, struct spirv_memo *memo)
{
    struct spirv_memo **bucket = &w->memos[memo->hash % w->memo_capacity];
    memo->next = *bucket;
    *bucket = memo;
}

static void grow_memos(spirv_writer *w)
{
    struct spirv_memo **old = w->memos;
    uint32_t old_capacity = w->memo_capacity;
    w->memo_capacity = old_capacity ? old_capacity * 4 : 256;
    w->memos = IR_NEW(w->context, struct spirv_memo *, w->memo_capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        for (struct spirv_memo *memo = old[i], *next; memo; memo = next) {
            next = memo->next;
            link_memo(w, memo);
        }
}

uint32_t *spirv_memo(spirv_writer *w, SpvOp kind, const void *key, size_t bytes)
{
    if (w->memo_count == w->memo_capacity)
        grow_memos(w);
    uint32_t hash = hash_key(kind, key, bytes);
    struct spirv_memo *memo = w->memos[hash % w->memo_capacity];
    for (; memo; memo = memo->next)
        if (memo->hash == hash && memo->kind == kind && memo->bytes == bytes && !memcmp(memo->key, key, bytes))
            return &memo->id;

    memo = ir_allocate(w->context, 1, sizeof *memo + bytes);
    *memo = (struct spirv_memo){.hash = hash, .kind = kind, .bytes = bytes};
    memcpy(memo->key, key, bytes);
    link_memo(w, memo);
    w->memo_count++;
    return &memo->id;
}

static bool is_first_time(spirv_writer *w, SpvOp kind, const void *key, size_t bytes)
{
    uint32_t *seen = spirv_memo(w, kind, key, bytes);
    bool is_first = !*seen;
    *seen = true;
    return is_first;
}

void spirv_require(spirv_writer *w, SpvCapability capability)
{
    if (is_first_time(w, SpvOpCapability, &capability, sizeof capability))
        spirv_emit(w, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capability));
}

void spirv_require_extension(spirv_writer *w, const char *name)
{
    if (is_first_time(w, SpvOpExtension, name, strlen(name))) {
        spirv_emit(w, SECTION_EXTENSIONS, SpvOpExtension, WORDS());
        spirv_extend_text(w, SECTION_EXTENSIONS, name);
    }
}

uint32_t spirv_text_id(spirv_writer *w, spirv_section section, SpvOp opcode, const char *text)
{
    uint32_t *id = spirv_memo(w, opcode, text, strlen(text));
    if (!*id) {
        *id = spirv_new_id(w);
        spirv_emit(w, section, opcode, WORDS(*id));
        spirv_extend_text(w, section, text);
    }
    return *id;
}

void spirv_name(spirv_writer *w, uint32_t id, const char *name)
{
    if (w->for_driver || !name)
        return;
    spirv_emit(w, SECTION_NAMES, SpvOpName, WORDS(id));
    spirv_extend_text(w, SECTION_NAMES, name);
}

void spirv_link(spirv_writer *w, uint32_t id, const char *name, SpvLinkageType linkage)
{
    spirv_require(w, SpvCapabilityLinkage);
    spirv_decorate(w, id, SpvDecorationLinkageAttributes);
    spirv_extend_text(w, SECTION_DECORATIONS, name);
    spirv_extend(w, SECTION_DECORATIONS, WORDS(linkage));
}

/* ---- types and constants ---- */

uint32_t spirv_declare(spirv_writer *w, SpvOp opcode, uint32_t type, const uint32_t *operands, size_t count)
{
    uint32_t short_key[4], *key = count < COUNT_OF(short_key) ? short_key : IR_NEW(w->context, uint32_t, count + 1);
    key[0] = type;
    memcpy(key + 1, operands, count * sizeof *key);
    uint32_t *id = spirv_memo(w, opcode, key, (count + 1) * sizeof *key);
    if (*id)
        return *id;

    *id = spirv_new_id(w);
    spirv_emit(w, SECTION_GLOBALS, opcode, &type, type != 0);
    spirv_extend(w, SECTION_GLOBALS, id, 1);
    spirv_extend(w, SECTION_GLOBALS, operands, count);
    if (opcode == SpvOpTypeStruct && count > 1)
        spirv_decorate(w, *id, SpvDecorationCPacked);
    return *id;
}

uint32_t spirv_type(spirv_writer *w, ir_type type)
{
    static const SpvCapability capabilities[IR_TYPE_COUNT] = {
        [IR_I8] = SpvCapabilityInt8,     [IR_I16] = SpvCapabilityInt16,   [IR_I64] = SpvCapabilityInt64,
        [IR_F16] = SpvCapabilityFloat16, [IR_F64] = SpvCapabilityFloat64,
    };
    /* Few drivers have halves, and a lowered kernel needs only their bits. */
    if (type == IR_F16 && w->for_driver)
        type = IR_I16;
    if (capabilities[type])
        spirv_require(w, capabilities[type]);

    if (ir_is_pointer(type))
        return spirv_pointer_type(w, type, spirv_type(w, IR_I8));
    if (ir_is_float(type))
        return spirv_declare(w, SpvOpTypeFloat, 0, WORDS(ir_type_bits(type)));
    if (type == IR_VOID || type == IR_I1)
        return spirv_declare(w, type == IR_VOID ? SpvOpTypeVoid : SpvOpTypeBool, 0, WORDS());
    return spirv_declare(w, SpvOpTypeInt, 0, WORDS(ir_type_bits(type), 0));
}

uint32_t spirv_pointer_type(spirv_writer *w, ir_type space, uint32_t pointee)
{
    if (space == IR_GENERIC_PTR)
        spirv_require(w, SpvCapabilityGenericPointer);
    return spirv_declare(w, SpvOpTypePointer, 0, WORDS(spirv_storage_class(space), pointee));
}

uint32_t spirv_array_type(spirv_writer *w, uint32_t element, uint64_t length)
{
    return spirv_declare(w, SpvOpTypeArray, 0, WORDS(element, spirv_constant(w, IR_I64, length)));
}

uint32_t spirv_storage_type(spirv_writer *w, uint64_t size, uint32_t align)
{
    if (size == 0)
        return w->for_driver ? spirv_type(w, IR_I8) : spirv_declare(w, SpvOpTypeStruct, 0, WORDS());
    unsigned unit = 1U << __builtin_ctzll(size | align | 8);
    uint32_t element = spirv_type(w, ir_integer_type(unit * 8));
    return size == unit ? element : spirv_array_type(w, element, size / unit);
}

uint32_t spirv_constant(spirv_writer *w, ir_type type, uint64_t bits)
{
    uint32_t type_id = spirv_type(w, type);
    if (ir_is_pointer(type))
        return spirv_declare(w, SpvOpConstantNull, type_id, WORDS());
    if (type == IR_I1)
        return spirv_declare(w, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type_id, WORDS());
    const uint32_t words[] = {bits & ir_type_mask(type), bits >> 32};
    return spirv_declare(w, SpvOpConstant, type_id, words, ir_type_bits(type) == 64 ? 2 : 1);
}
