/* The part of the C library that a kernel may call with no definition in sight. */
#ifndef SPLIT_LIBRARY_H
#define SPLIT_LIBRARY_H

#include "tools/cc/split/source.h"

bool library_has(const char *name);

/* Whether a definition is only the C library's inline shortcut, or its _FORTIFY_SOURCE check, for a real function. */
bool library_is_wrapper(CXCursor definition);

/* One of glibc's own names for a function that a kernel knows by another. */
typedef struct {
    const char *name;
    const char *call_start; /* stands for everything before the first argument that is kept */
    unsigned first_kept;
} library_alias;

/* NULL for any other name. */
const library_alias *library_find_alias(const char *name);

#endif
