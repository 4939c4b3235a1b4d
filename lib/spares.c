#include "lib/spares.h"

#include <string.h>

/* Each doubling of size has this many steps, so that rounding wastes 3% at most. */
enum { LEAST_STEP = 512, STEPS = 32 };

void spares_init(spares *pool, device *owner, void (*release)(device *owner, void *base), size_t max_bytes)
{
    *pool = (spares){.owner = owner, .release = release, .max_bytes = max_bytes, .lock = PTHREAD_MUTEX_INITIALIZER};
}

size_t spares_round_up(const spares *pool, size_t bytes)
{
    size_t step = LEAST_STEP;
    while (bytes / STEPS >= 2 * step)
        step *= 2;
    return bytes >= pool->max_bytes ? bytes + 1 : ir_align_up(bytes + 1, step);
}

/* Locked. */
static void *remove_at(spares *pool, size_t index)
{
    struct spare *block = &pool->blocks[index];
    void *base = block->base;
    pool->bytes -= block->bytes;
    memmove(block, block + 1, (--pool->count - index) * sizeof *block);
    return base;
}

void *spares_take(spares *pool, size_t bytes)
{
    bytes = spares_round_up(pool, bytes);
    void *base = NULL;
    pthread_mutex_lock(&pool->lock);
    for (size_t i = pool->count; !base && i-- > 0;)
        if (pool->blocks[i].bytes == bytes)
            base = remove_at(pool, i);
    pthread_mutex_unlock(&pool->lock);
    return base;
}

/* Locked; unlocks while the driver works. */
static void release_oldest(spares *pool)
{
    void *base = remove_at(pool, 0);
    pthread_mutex_unlock(&pool->lock);
    pool->release(pool->owner, base);
    pthread_mutex_lock(&pool->lock);
}

void spares_give(spares *pool, void *base, size_t bytes)
{
    bytes = spares_round_up(pool, bytes);
    if (bytes > pool->max_bytes) {
        pool->release(pool->owner, base);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    while (pool->count == MAX_SPARES || bytes > pool->max_bytes - pool->bytes)
        release_oldest(pool);
    pool->blocks[pool->count++] = (struct spare){base, bytes};
    pool->bytes += bytes;
    pthread_mutex_unlock(&pool->lock);
}

bool spares_release_all(spares *pool)
{
    pthread_mutex_lock(&pool->lock);
    bool had_any = pool->count > 0;
    while (pool->count > 0)
        release_oldest(pool);
    pthread_mutex_unlock(&pool->lock);
    return had_any;
}
