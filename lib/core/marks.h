/* The bad parts of one copy of a buffer, each with the failure that spoiled it. All zero has none. */
#ifndef CORE_MARKS_H
#define CORE_MARKS_H

#include "lib/core/errors.h"
#include "lib/core/list.h"

struct mark {
    size_t start, end;
    struct failure *failure;
};

struct marks {
    LIST_OF(struct mark) list;  /* in order, and disjoint */
    struct failure *everywhere; /* a mark that there was no memory to place */
};

/* The failure of the first bad byte in the range, or NULL. */
struct failure *marks_find(const struct marks *marks, size_t start, size_t end);
/* A NULL failure clears the range. */
void marks_set(struct marks *marks, size_t start, size_t end, struct failure *failure);
void marks_copy(struct marks *to, const struct marks *from, size_t start, size_t end);

#endif
