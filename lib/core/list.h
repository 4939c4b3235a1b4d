/* Growing arrays on the heap, which report a lack of memory. All zero is empty; free `items` afterwards. */
#ifndef CORE_LIST_H
#define CORE_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define LIST_OF(T)              \
    struct {                    \
        T *items;               \
        size_t count, capacity; \
    }

/* Makes room for `needed` items in all. False, with the list unchanged, if there is no memory. */
#define LIST_RESERVE(list, needed) \
    ((needed) <= (list).capacity || list_grow((void *)&(list).items, &(list).capacity, needed, sizeof *(list).items))

/* `field` points at the list's `items`, whatever their type. */
static inline bool list_grow(void *field, size_t *capacity, size_t needed, size_t size)
{
    void *items;
    memcpy((void *)&items, field, sizeof items);
    size_t wanted = needed > 2 * *capacity ? needed : 2 * *capacity;
    items = reallocarray(items, wanted, size);
    if (!items)
        return false;
    memcpy(field, (void *)&items, sizeof items);
    *capacity = wanted;
    return true;
}

#endif
