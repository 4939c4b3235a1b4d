/* What drivers have compiled, kept on disk for later runs. Nothing depends on it: whatever goes wrong is a miss. */
#ifndef CACHE_H
#define CACHE_H

#include <stdbool.h>
#include <stddef.h>

enum { CACHE_MAX_BYTES = 256 << 20 };

/* All that decides a binary. An entry holds its whole key, so two keys are never confused. */
typedef struct {
    const char *compiler; /* the driver, its version, the device and the options */
    const void *source;
    size_t source_bytes;
} cache_key;

/* NULL on a miss. The caller frees the result. */
void *cache_load(const cache_key *key, size_t *bytes);
/* For a binary that is costly to get: false if there is nowhere to store it. */
bool cache_has_place(const cache_key *key);
void cache_store(const cache_key *key, const void *binary, size_t bytes);

#endif
