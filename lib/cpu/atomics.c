/* Atomics and fences. The active lanes go one by one. A group never leaves its thread, so on local memory a plain
   read and write are atomic enough. */
#include "lib/cpu/interpreter.h"
#include "spirv/ir/meaning.h"

/* Known early, they let the processor overlap updates of different cells. */
static void find_addresses(wave *w, const step *s, size_t chunk, uintptr_t *addresses)
{
    bc_access access = s->code.access;
    uintptr_t base = base_of(w, s);
    const void *indices = indices_of(operand_of(w, s, 1), access.index, chunk);
    for (size_t lane = 0; lane < BC_CHUNK_LANES; lane++)
        addresses[lane] = base + index_at(indices, access.index, lane) * access.scale;
}

/* Registers are read as integers of the operation's width; only FADD looks at them as floats. */
#define COMBINATION(NAME, text, signature, properties, spirv, meaning) \
    case IR_##NAME:                                                    \
        return meaning;

#define ATOMICS_OF_WIDTH(T, FLOAT)                                                                             \
    ALWAYS_INLINE T combined_##T(ir_op combine, T a, T b)                                                      \
    {                                                                                                          \
        union {                                                                                                \
            T bits;                                                                                            \
            FLOAT number;                                                                                      \
        } x = {a}, y = {b};                                                                                    \
        switch (combine) {                                                                                     \
            IR_INTEGER_BINARY_OPS(COMBINATION)                                                                 \
        default:                                                                                               \
            x.number += y.number;                                                                              \
            return x.bits;                                                                                     \
        }                                                                                                      \
    }                                                                                                          \
    ALWAYS_INLINE T local_##T(ir_op op, ir_op combine, T *cell, T a, T b)                                      \
    {                                                                                                          \
        T old = *cell;                                                                                         \
        if (op == IR_ATOMIC_CAS)                                                                               \
            *cell = old == a ? b : old;                                                                        \
        else if (op != IR_ATOMIC_LOAD)                                                                         \
            *cell = op == IR_ATOMIC_UPDATE ? combined_##T(combine, old, a) : a;                                \
        return old;                                                                                            \
    }                                                                                                          \
    ALWAYS_INLINE T global_##T(ir_op op, ir_op combine, T *cell, T a, T b)                                     \
    {                                                                                                          \
        if (op == IR_ATOMIC_STORE)                                                                             \
            return __atomic_store_n(cell, a, __ATOMIC_RELAXED), 0;                                             \
        if (op == IR_ATOMIC_EXCHANGE)                                                                          \
            return __atomic_exchange_n(cell, a, __ATOMIC_RELAXED);                                             \
        if (op == IR_ATOMIC_CAS)                                                                               \
            return __atomic_compare_exchange_n(cell, &a, b, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED), a;     \
        if (op == IR_ATOMIC_UPDATE && combine == IR_ADD)                                                       \
            return __atomic_fetch_add(cell, a, __ATOMIC_RELAXED);                                              \
        T old = __atomic_load_n(cell, __ATOMIC_RELAXED);                                                       \
        while (op == IR_ATOMIC_UPDATE && combined_##T(combine, old, a) != old &&                               \
               !__atomic_compare_exchange_n(cell, &old, combined_##T(combine, old, a), true, __ATOMIC_RELAXED, \
                                            __ATOMIC_RELAXED))                                                 \
            continue;                                                                                          \
        return old;                                                                                            \
    }                                                                                                          \
    ALWAYS_INLINE const step *atomic_##T(bool is_local, ir_op op, ir_op combine, wave *w, const step *s)       \
    {                                                                                                          \
        vector out = result_of(w, s), x = operand_of(w, s, 2), y = operand_of(w, s, 3);                        \
        EACH_CHUNK (chunk, w) {                                                                                \
            uintptr_t cells[BC_CHUNK_LANES];                                                                   \
            find_addresses(w, s, chunk, cells);                                                                \
            T *olds = LANES(T, out, chunk), *first = LANES(T, x, chunk), *second = LANES(T, y, chunk);         \
            EACH_ACTIVE_LANE (lane, w, chunk) {                                                                \
                T *cell = (T *)cells[lane];                                                                    \
                T a = op == IR_ATOMIC_LOAD ? 0 : first[lane], b = op == IR_ATOMIC_CAS ? second[lane] : 0;      \
                T old = is_local ? local_##T(op, combine, cell, a, b) : global_##T(op, combine, cell, a, b);   \
                if (op != IR_ATOMIC_STORE)                                                                     \
                    olds[lane] = old;                                                                          \
            }                                                                                                  \
        }                                                                                                      \
        return s + 1;                                                                                          \
    }

ATOMICS_OF_WIDTH(uint32_t, float)
ATOMICS_OF_WIDTH(uint64_t, double)

/* clang-format off */

#define FORMS(name, OP, combine) \
    ON_FORM(local_##name##_32,  BC_LOCAL_ATOMIC, IR_ATOMIC_##OP, IR_I32, uint32_t, combine) \
    ON_FORM(local_##name##_64,  BC_LOCAL_ATOMIC, IR_ATOMIC_##OP, IR_I64, uint64_t, combine) \
    ON_FORM(global_##name##_32, BC_VECTOR,       IR_ATOMIC_##OP, IR_I32, uint32_t, combine) \
    ON_FORM(global_##name##_64, BC_VECTOR,       IR_ATOMIC_##OP, IR_I64, uint64_t, combine)
#define UPDATE(NAME) FORMS(NAME, UPDATE, IR_##NAME)
#define EVERYTHING \
    FORMS(load, LOAD, 0) FORMS(store, STORE, 0) FORMS(exchange, EXCHANGE, 0) FORMS(cas, CAS, 0) \
    UPDATE(ADD) UPDATE(AND) UPDATE(OR) UPDATE(XOR) UPDATE(FADD) UPDATE(UMIN) UPDATE(UMAX) UPDATE(SMIN) UPDATE(SMAX)

/* clang-format on */

#define ON_FORM(name, kind, op, type, T, combine)                      \
    HANDLER(name)                                                      \
    {                                                                  \
        return atomic_##T(kind == BC_LOCAL_ATOMIC, op, combine, w, s); \
    }
EVERYTHING
#undef ON_FORM

HANDLER(fence)
{
    (void)w;
    __sync_synchronize();
    return s + 1;
}

#define ON_FORM(name, kind, op, type, T, combine) {{kind, op, type, combine}, name},
const handler_entry atomic_handlers[] = {{{BC_SCALAR, IR_FENCE, IR_VOID, 0}, fence}, EVERYTHING{{0}, NULL}};
