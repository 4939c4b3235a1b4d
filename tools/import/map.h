/* A table keyed by address, for what is known about LLVM's objects. */
#ifndef IMPORT_MAP_H
#define IMPORT_MAP_H

#include "spirv/ir/context.h"

/* All zero is empty. */
typedef struct {
    struct map_entry *entries;
    uint32_t count, capacity;
} map;

/* NULL if the key is absent. */
void *map_get(const map *table, const void *key);
/* The key must be new, and not NULL. */
void map_put(ir_context *context, map *table, const void *key, void *value);

#endif
