/* SCYTHE_TUNE: which of the transformations made at launch the user forces or forbids. */
#ifndef CORE_TUNING_H
#define CORE_TUNING_H

#include "lib/backend.h"

/* These go on from ir_transform. */
enum {
    TUNE_SHAPE = 1 << 8,
    TUNE_ARGUMENTS = 1 << 9,
    TUNE_COARSEN = 1 << 10,
};

struct tuning {
    unsigned forced, forbidden;
    ir_factors factors; /* zero leaves them to the cost model */
};

/* The variable is read once. NULL if it is malformed. */
const struct tuning *tuning_get(fault *why);

static inline bool tuning_wants(const struct tuning *tuning, unsigned choice, bool by_default)
{
    return (tuning->forced & choice) || (by_default && !(tuning->forbidden & choice));
}

#endif
