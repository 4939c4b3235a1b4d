/* From the user's grid to a launch's shape. */
#ifndef CORE_GRID_H
#define CORE_GRID_H

#include "lib/core/module.h"
#include "lib/core/work.h"

/* 0 for an empty grid; the grid has been checked. */
uint64_t grid_item_count(const sy_grid *grid);
/* Checks what can be known before the kernel is compiled. */
bool grid_check(const sy_grid *grid, const struct kernel *kernel, const device *owner, fault *why);
/* For a checked grid that is not empty. Under a plain range, groups have at most `limit` work-items. */
struct shape grid_shape(const sy_grid *grid, const device *owner, size_t limit);

static inline size_t shape_group_items(const struct shape *shape)
{
    return (size_t)shape->group_size[0] * shape->group_size[1] * shape->group_size[2];
}

#endif
