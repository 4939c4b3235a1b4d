/* Loads and stores. A run of lanes is one vector access if its addresses allow, which is either proved or seen from the
   indices; other lanes go one by one. An idle lane never touches memory.

   The functions here take the width, the kind of index and the pattern as constants, and are inlined for each.
 */
#include "lib/cpu/handlers/handlers.h"

typedef struct {
    size_t bytes;
    bc_index index;
    bc_pattern pattern;
    bool is_store;
} form;

typedef struct {
    uintptr_t base;
    uint64_t scale, step, ahead;
} addressing;

#define UNALIGNED(T) __attribute__((aligned(1))) T
typedef UNALIGNED(uint16_t) loose_16;
typedef UNALIGNED(uint32_t) loose_32;
typedef UNALIGNED(uint64_t) loose_64;

#define EACH_OF(i, count) _Pragma("omp simd") for (size_t i = 0; i < (count); i++)
#define EACH_STEP(i, count, step) _Pragma("GCC unroll 1") for (size_t i = 0; i < (count); i += (step))
#define EACH_PIECE(first, count) EACH_STEP (first, count, BC_PIECE_LANES)
#define EACH_IN_PIECE(i) _Pragma("GCC unroll 8") for (size_t i = 0; i < BC_PIECE_LANES; i++)

ALWAYS_INLINE size_t index_bytes(form f)
{
    return f.index == BC_INDEX_WIDE ? 8 : 4;
}

ALWAYS_INLINE size_t lane_bytes(form f)
{
    return f.bytes == 8 ? 8 : 4;
}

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

/* In the next few, a run of `count` lanes starts at `indices` and at `lanes`, and `active` has a bit for each. */

ALWAYS_INLINE uint32_t all_of(size_t count)
{
    return UINT32_MAX >> (BC_CHUNK_LANES - count);
}

/* Comparing the widened ends rules out a wrap, and most runs that are not consecutive. `width`, a constant, is how
   many indices to compare at once. */
ALWAYS_INLINE bool is_consecutive(form f, addressing a, const void *indices, size_t count, size_t width,
                                  uint32_t active)
{
    size_t first = __builtin_ctz(active), last = BC_CHUNK_LANES - 1 - __builtin_clz(active);
    uint64_t start = index_at(indices, f.index, first) - first * a.step;
    if (!a.step || index_at(indices, f.index, last) != start + last * a.step)
        return false;
    uint32_t strays = 0;
    EACH_STEP (done, count, width) {
        int32_t differs[BC_CHUNK_LANES];
        _Pragma("omp simd") for (uint32_t i = 0; i < (uint32_t)width; i++)
        {
            uint32_t distance = ((uint32_t)done + i) * (uint32_t)a.step;
            differs[i] =
                -(f.index == BC_INDEX_WIDE ? ((const uint64_t *)indices)[done + i] - distance != start
                                           : ((const uint32_t *)indices)[done + i] - distance != (uint32_t)start);
        }
        strays |= pack(differs, width) << done;
    }
    return !(strays & active);
}

/* `count` is a constant. */
ALWAYS_INLINE void access_whole_run(form f, addressing a, uintptr_t start, void *lanes, size_t count)
{
    if (f.pattern == BC_SAME) {
        uint64_t value = read_memory(f, start, 0);
        EACH_OF (i, count)
            write_lane(f, lanes, i, value);
        return;
    }
    for (size_t line = 0; line < count * f.bytes; line += BC_ALIGN)
        __builtin_prefetch((const char *)start + a.ahead + line);
    EACH_OF (i, count)
        transfer(f, start, i, lanes, i);
}

ALWAYS_INLINE void access_in_pieces(form f, addressing a, uintptr_t start, char *lanes, size_t count, uint32_t active)
{
    EACH_PIECE (piece, count) {
        uint8_t bits = active >> piece;
        uintptr_t address = f.pattern == BC_SAME ? start : start + piece * f.bytes;
        void *piece_lanes = lanes + piece * lane_bytes(f);
        if (bits == all_of(BC_PIECE_LANES) || f.pattern == BC_SAME)
            access_whole_run(f, a, address, piece_lanes, BC_PIECE_LANES);
        else if (HAS_MASKED_ACCESS && f.bytes == sizeof(uint32_t))
            access_masked_piece(f.is_store, (uint32_t *)address, piece_lanes, bits);
        else
            EACH_BIT (i, bits)
                transfer(f, address, i, piece_lanes, i);
    }
}

ALWAYS_INLINE void access_run(form f, addressing a, const void *indices, void *lanes, size_t count, uint32_t active)
{
    if (f.pattern != BC_UNKNOWN || is_consecutive(f, a, indices, count, BC_PIECE_LANES, active)) {
        size_t first = __builtin_ctz(active);
        uintptr_t start = address_of(f, a, indices, first) - (f.pattern == BC_SAME ? 0 : first * f.bytes);
        access_in_pieces(f, a, start, lanes, count, active);
    } else if (active == all_of(count)) {
        EACH_PIECE (piece, count) {
            EACH_IN_PIECE (i)
                transfer(f, address_of(f, a, indices, piece + i), 0, lanes, piece + i);
        }
    } else {
        EACH_BIT (i, active)
            transfer(f, address_of(f, a, indices, i), 0, lanes, i);
    }
}

/* The usual case, with all lanes active and `run` a constant. False if some run is not one access. */
ALWAYS_INLINE bool access_whole_chunk(form f, addressing a, const char *indices, char *lanes, size_t run)
{
    for (size_t i = 0; f.pattern == BC_UNKNOWN && i < BC_CHUNK_LANES; i += run)
        if (!is_consecutive(f, a, indices + i * index_bytes(f), run, run, all_of(run)))
            return false;
    for (size_t i = 0; i < BC_CHUNK_LANES; i += run)
        access_whole_run(f, a, address_of(f, a, indices, i), lanes + i * lane_bytes(f), run);
    return true;
}

ALWAYS_INLINE const step *access_vector(form f, wave *w, const step *s)
{
    addressing a = {base_of(w, s), s->code.access.scale, s->code.access.step, s->code.access.ahead};
    vector index = operand_of(w, s, 1), data = f.is_store ? operand_of(w, s, 2) : result_of(w, s);
    size_t run = s->code.access.run;
    EACH_CHUNK (chunk, w) {
        char *lanes = f.bytes == 8 ? (char *)LANES(uint64_t, data, chunk) : (char *)LANES(uint32_t, data, chunk);
        const char *indices = indices_of(index, f.index, chunk);
        uint32_t active = w->active.words[chunk];
        bool is_done = false;
        if (active == UINT32_MAX && run == BC_CHUNK_LANES)
            is_done = access_whole_chunk(f, a, indices, lanes, BC_CHUNK_LANES);
        else if (active == UINT32_MAX && run == BC_CHUNK_LANES / 2)
            is_done = access_whole_chunk(f, a, indices, lanes, BC_CHUNK_LANES / 2);
        if (__builtin_expect(is_done, true))
            continue;
        for (size_t i = 0; i < BC_CHUNK_LANES; i += run)
            if (active >> i & all_of(run))
                access_run(f, a, indices + i * index_bytes(f), lanes + i * lane_bytes(f), run,
                           active >> i & all_of(run));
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
