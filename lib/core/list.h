/* Growing arrays on the heap, which report a lack of memory. All zero is empty; free `items` afterwards. */
#ifndef CORE_LIST_H
#define CORE_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define LIST_OF(T)              \
    struct {                    \
        T *items;               \
        size_t count, capacity; \
    }

/* Makes room for `needed` items in all. False, with the list unchanged, if there is no memory. */
#define LIST_RESERVE(list, needed)                                                                      \
    ((needed) <= (list).capacity || __extension__({                                                     \
         void *grown = list_grow((void *)(list).items, &(list).capacity, needed, sizeof *(list).items); \
         if (grown)                                                                                     \
             (list).items = grown;                                                                      \
         grown != NULL;                                                                                 \
     }))

static inline void *list_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t wanted = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *grown = reallocarray(items, wanted, size);
    if (grown)
        *capacity = wanted;
    return grown;
}

#endif
