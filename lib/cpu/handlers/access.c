/* Loads and stores. A piece whose lanes are all active is one vector access if its addresses allow, which is either
   proved or seen from the indices; other lanes go one by one, so that an idle lane never touches memory.

   The functions here take the width, the kind of index and the pattern as constants, and are inlined for each. */
#include "lib/cpu/handlers/handlers.h"

typedef struct {
    size_t bytes;
    bc_index index;
    bc_pattern pattern;
    bool is_store;
} form;

typedef struct {
    uintptr_t base;
    uint64_t scale, step;
} addressing;

#define UNALIGNED(T) __attribute__((aligned(1))) T
typedef UNALIGNED(uint16_t) loose_16;
typedef UNALIGNED(uint32_t) loose_32;
typedef UNALIGNED(uint64_t) loose_64;

typedef uint32_t eight_indices __attribute__((vector_size(32)));

#define EACH_IN_PIECE(i) _Pragma("GCC unroll 8") for (size_t i = 0; i < BC_PIECE_LANES; i++)
#define WHOLE_PIECE(i) _Pragma("omp simd") for (size_t i = 0; i < BC_PIECE_LANES; i++)

ALWAYS_INLINE uint64_t read_memory(form f, uintptr_t address, size_t i)
{
    switch (f.bytes) {
    case 1:
        return ((const uint8_t *)address)[i];
    case 2:
        return ((const loose_16 *)address)[i];
    case 4:
        return ((const loose_32 *)address)[i];
    default:
        return ((const loose_64 *)address)[i];
    }
}

ALWAYS_INLINE void write_memory(form f, uintptr_t address, size_t i, uint64_t value)
{
    if (f.bytes == 1)
        ((uint8_t *)address)[i] = value;
    else if (f.bytes == 2)
        ((loose_16 *)address)[i] = value;
    else if (f.bytes == 4)
        ((loose_32 *)address)[i] = value;
    else
        ((loose_64 *)address)[i] = value;
}

ALWAYS_INLINE void write_lane(form f, void *lanes, size_t lane, uint64_t value)
{
    if (f.bytes == 8)
        ((uint64_t *)lanes)[lane] = value;
    else
        ((uint32_t *)lanes)[lane] = value;
}

/* Between element `i` at the address and a lane. */
ALWAYS_INLINE void transfer(form f, uintptr_t address, size_t i, void *lanes, size_t lane)
{
    if (f.is_store)
        write_memory(f, address, i, f.bytes == 8 ? ((uint64_t *)lanes)[lane] : ((uint32_t *)lanes)[lane]);
    else
        write_lane(f, lanes, lane, read_memory(f, address, i));
}

ALWAYS_INLINE uintptr_t address_of(form f, addressing a, const void *indices, size_t lane)
{
    return a.base + index_at(indices, f.index, lane) * a.scale;
}

/* Whether each index of the piece is `gap` more than the one before. Comparing the widened ends rules out a wrap. */
ALWAYS_INLINE bool has_step(form f, const void *indices, size_t first, uint64_t gap)
{
    uint64_t start = index_at(indices, f.index, first);
    if (index_at(indices, f.index, first + BC_PIECE_LANES - 1) - start != (BC_PIECE_LANES - 1) * gap)
        return false;
    four_words errors;
    if (f.index == BC_INDEX_WIDE) {
        const four_words *wide = (const four_words *)((const uint64_t *)indices + first);
        errors = ((wide[0] - start) ^ (four_words){0, gap, 2 * gap, 3 * gap}) |
                 ((wide[1] - start) ^ (four_words){4 * gap, 5 * gap, 6 * gap, 7 * gap});
    } else {
        const eight_indices *narrow = (const eight_indices *)((const uint32_t *)indices + first);
        errors = (four_words)((*narrow - (uint32_t)start) ^ (eight_indices){0, 1, 2, 3, 4, 5, 6, 7} * (uint32_t)gap);
    }
    return is_zero(&errors);
}

ALWAYS_INLINE void access_piece(form f, addressing a, const void *indices, void *lanes, size_t first)
{
    uintptr_t start = address_of(f, a, indices, first);
    bool is_unknown = f.pattern == BC_UNKNOWN;
    if (f.pattern == BC_CONSECUTIVE || (is_unknown && a.step && has_step(f, indices, first, a.step))) {
        WHOLE_PIECE(i)
        transfer(f, start, i, lanes, first + i);
    } else if (f.pattern == BC_SAME || (!f.is_store && has_step(f, indices, first, 0))) {
        uint64_t value = read_memory(f, start, 0);
        WHOLE_PIECE(i)
        write_lane(f, lanes, first + i, value);
    } else {
        EACH_IN_PIECE(i)
        transfer(f, address_of(f, a, indices, first + i), 0, lanes, first + i);
    }
}

ALWAYS_INLINE void access_chunk(form f, addressing a, const void *indices, void *lanes, uint32_t active)
{
    const uint32_t piece = (1U << BC_PIECE_LANES) - 1;
    if (f.pattern != BC_UNKNOWN && active == UINT32_MAX) {
        _Pragma("GCC unroll 4") for (size_t first = 0; first < BC_CHUNK_LANES; first += BC_PIECE_LANES)
            access_piece(f, a, indices, lanes, first);
        return;
    }
    _Pragma("GCC unroll 1") for (size_t first = 0; first < BC_CHUNK_LANES; first += BC_PIECE_LANES)
    {
        if ((active >> first & piece) == piece) {
            access_piece(f, a, indices, lanes, first);
            active ^= piece << first;
        }
    }
    EACH_BIT(lane, active)
    transfer(f, address_of(f, a, indices, lane), 0, lanes, lane);
}

ALWAYS_INLINE const step *access_vector(form f, wave *w, const step *s)
{
    addressing a = {base_of(w, s), s->code.access.scale, s->code.access.step};
    vector index = operand_of(w, s, 1), data = f.is_store ? operand_of(w, s, 2) : result_of(w, s);
    EACH_CHUNK(chunk, w)
    {
        void *lanes = f.bytes == 8 ? (void *)LANES(uint64_t, data, chunk) : LANES(uint32_t, data, chunk);
        access_chunk(f, a, indices_of(index, f.index, chunk), lanes, w->active.words[chunk]);
    }
    return s + 1;
}

ALWAYS_INLINE uintptr_t scalar_address(bc_index index, wave *w, const step *s)
{
    return base_of(w, s) + index_at(&SCALAR(char, w, s->code.operands[1]), index, 0) * s->code.access.scale;
}

ALWAYS_INLINE const step *access_scalar(form f, wave *w, const step *s)
{
    transfer(f, scalar_address(f.index, w, s), 0, &SCALAR(char, w, f.is_store ? s->code.operands[2] : s->code.result),
             0);
    return s + 1;
}

/* clang-format off */

#define FORMS(T, INDEX) \
    ON_FORM(SCALAR, scalar, LOAD,  T, INDEX, UNKNOWN) \
    ON_FORM(SCALAR, scalar, STORE, T, INDEX, UNKNOWN) \
    ON_FORM(VECTOR, vector, LOAD,  T, INDEX, UNKNOWN) \
    ON_FORM(VECTOR, vector, LOAD,  T, INDEX, CONSECUTIVE) \
    ON_FORM(VECTOR, vector, LOAD,  T, INDEX, SAME) \
    ON_FORM(VECTOR, vector, STORE, T, INDEX, UNKNOWN) \
    ON_FORM(VECTOR, vector, STORE, T, INDEX, CONSECUTIVE)
#define WITH_INDEX(INDEX) ON_ADDRESS(INDEX) FOR_INTEGERS(FORMS, INDEX)
#define EVERYTHING WITH_INDEX(SIGNED) WITH_INDEX(UNSIGNED) WITH_INDEX(WIDE)

/* clang-format on */

#define ON_FORM(KIND, kind, OP, T, INDEX, PATTERN)                                                                 \
    HANDLER(kind##_##OP##_##T##_##INDEX##_##PATTERN)                                                               \
    {                                                                                                              \
        return access_##kind((form){sizeof(TYPE_##T), BC_INDEX_##INDEX, BC_##PATTERN, IR_##OP == IR_STORE}, w, s); \
    }
#define ON_ADDRESS(INDEX)                                                             \
    HANDLER(address_##INDEX)                                                          \
    {                                                                                 \
        SCALAR(uint64_t, w, s->code.result) = scalar_address(BC_INDEX_##INDEX, w, s); \
        return s + 1;                                                                 \
    }
EVERYTHING
#undef ON_FORM
#undef ON_ADDRESS

#define ON_FORM(KIND, kind, OP, T, INDEX, PATTERN)                                    \
    {{BC_##KIND, IR_##OP, IR_##T, BC_ACCESS_VARIANT(BC_INDEX_##INDEX, BC_##PATTERN)}, \
     kind##_##OP##_##T##_##INDEX##_##PATTERN},
#define ON_ADDRESS(INDEX) {{BC_ADDRESS, 0, 0, BC_ACCESS_VARIANT(BC_INDEX_##INDEX, BC_UNKNOWN)}, address_##INDEX},
HANDLER_TABLE(access_handlers) = {EVERYTHING{{0}, NULL}};
