/* Device memory, and the registry of the allocations whose addresses the user has. None of this is locked. */
#ifndef CORE_POINTERS_H
#define CORE_POINTERS_H

#include "lib/core/devices.h"
#include "lib/core/scheduler.h"

/* One of the user's allocations. */
struct block {
    char *address; /* `memory.base`, or where that is a handle, a reserved range that stands for it */
    allocation memory;
    struct engine *engine;
    struct lease lease;
};

/* The block that holds this byte, or NULL. */
struct block *pointers_find(const void *address);

static inline bool block_holds(const struct block *block, const void *address, size_t bytes)
{
    return bytes <= block->memory.bytes - (size_t)((const char *)address - block->address);
}

/* A NULL block means ordinary memory. */
static inline place block_place(const struct block *block, const void *address)
{
    if (!block)
        return (place){.host = (void *)address};
    return (place){&block->memory, (size_t)((const char *)address - block->address), NULL};
}

/* The back end's `allocate`, tried again after memory_reclaim. */
bool memory_allocate(struct engine *engine, allocation *memory, bool is_public, fault *why);
/* Waits for the devices, so that what was to be freed after their commands is. False if they were idle. */
bool memory_reclaim(void);

#endif
