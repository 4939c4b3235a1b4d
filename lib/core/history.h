/* Which arguments and sizes keep their value from one launch of a kernel to the next. */
#ifndef CORE_HISTORY_H
#define CORE_HISTORY_H

#include <stdatomic.h>
#include <stdint.h>

/* Only a guess at the future, so threads may race to update it. */
struct history {
    _Atomic uint64_t last;
    _Atomic uint8_t values_seen, repeats; /* both stop at their limits below */
};

enum steadiness {
    VALUE_CHANGING,
    VALUE_STEADY,    /* for now */
    VALUE_UNCHANGED, /* since the first launch */
};

/* A program may try one size before it settles on another. */
enum { HISTORY_FREE_VALUES = 2, HISTORY_STEADY_REPEATS = 32 };

static inline enum steadiness history_note(struct history *history, uint64_t value)
{
    unsigned seen = atomic_load_explicit(&history->values_seen, memory_order_relaxed);
    unsigned repeats = atomic_load_explicit(&history->repeats, memory_order_relaxed);
    if (seen && atomic_load_explicit(&history->last, memory_order_relaxed) == value) {
        repeats += repeats < HISTORY_STEADY_REPEATS;
    } else {
        seen += seen <= HISTORY_FREE_VALUES;
        repeats = 0;
        atomic_store_explicit(&history->last, value, memory_order_relaxed);
        atomic_store_explicit(&history->values_seen, seen, memory_order_relaxed);
    }
    atomic_store_explicit(&history->repeats, repeats, memory_order_relaxed);
    if (seen == 1)
        return VALUE_UNCHANGED;
    return seen <= HISTORY_FREE_VALUES || repeats == HISTORY_STEADY_REPEATS ? VALUE_STEADY : VALUE_CHANGING;
}

#endif
