/* How many work-items each thread of a launch should do. */
#ifndef CORE_COARSENING_H
#define CORE_COARSENING_H

#include "lib/core/module.h"
#include "lib/core/tuning.h"

#define NO_COARSENING ((ir_factors){1, 1})

/* They divide the group of a kernel that uses groups. */
ir_factors coarsening_choose(const struct kernel *kernel, const sy_grid *grid, const device *owner,
                             const struct tuning *tuning);

#endif
