/* The table of map.h, by open addressing. */
#include "tools/import/map.h"

struct map_entry {
    const void *key;
    void *value;
};

static struct map_entry *find(const map *table, const void *key)
{
    uint64_t slot = ir_hash(0, (uintptr_t)key);
    for (;; slot++) {
        struct map_entry *entry = &table->entries[slot & (table->capacity - 1)];
        if (!entry->key || entry->key == key)
            return entry;
    }
}

void *map_get(const map *table, const void *key)
{
    return table->capacity ? find(table, key)->value : NULL;
}

void map_put(ir_context *context, map *table, const void *key, void *value)
{
    if (table->count * 2 >= table->capacity) {
        map old = *table;
        table->capacity = old.capacity ? old.capacity * 2 : 64;
        table->entries = IR_NEW(context, struct map_entry, table->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *find(table, old.entries[i].key) = old.entries[i];
    }
    *find(table, key) = (struct map_entry){key, value};
    table->count++;
}
