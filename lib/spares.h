/* Freed memory that a back end keeps for its next allocations, since a driver is slow to give some and may wait for the
   whole device to take it back. Any thread may make these calls. */
#ifndef SPARES_H
#define SPARES_H

#include "lib/backend.h"

#include <pthread.h>

enum { MAX_SPARES = 256, SPARE_SHARE_OF_DEVICE = 8 };

typedef struct {
    device *owner;
    void (*release)(device *owner, void *base);
    size_t max_bytes;

    pthread_mutex_t lock;
    size_t count, bytes;
    struct spare {
        void *base;
        size_t bytes;
    } blocks[MAX_SPARES]; /* oldest first */
} spares;

void spares_init(spares *pool, device *owner, void (*release)(device *owner, void *base), size_t max_bytes);

/* What to ask of the driver for `bytes`: a little more if the block can be kept, so that it suits similar sizes. It is
   always more, so that a pointer just past the end of one allocation is never taken for the start of the next. */
size_t spares_round_up(const spares *pool, size_t bytes);
/* NULL if no block suits. */
void *spares_take(spares *pool, size_t bytes);
/* Releases the oldest blocks if there is no room. */
void spares_give(spares *pool, void *base, size_t bytes);
/* False if there was none. */
bool spares_release_all(spares *pool);

#endif
