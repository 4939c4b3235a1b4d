/* Where a wave's one thread of control goes, so that it visits the sweep's stations in order wherever lanes may wait.
   A uniform branch stays a branch; at a divergent one, some lanes are parked at a later station. */
#ifndef HOSTCODE_ROUTE_H
#define HOSTCODE_ROUTE_H

#include "spirv/analysis/uniformity.h"

/* Lanes that are sent here have returned, and a wave that comes here is done. */
#define ROUTE_END UINT32_MAX

typedef struct {
    uint32_t station;
    bool is_occupied; /* some lane is sure to wait there */
} route_step;

typedef struct {
    bool *parked; /* by station: lanes may wait there while the wave is here */
    bool has_parked;
    bool has_lost;    /* some of the wave's lanes may be gone */
    bool may_be_idle; /* the wave may come here with no lane waiting */
    bool runs_idle;   /* and then runs the block, which is cheaper than a test */

    /* By successor. A divergent branch has only the first; at a barrier the second is for the parked lanes. */
    route_step next[2];
    route_step skip; /* if it is idle */
} route_stop;

typedef struct {
    const ir_sweep *sweep;
    route_stop *stops; /* by station */
} wave_route;

wave_route find_route(const ir_kernel *kernel, const ir_uniformity *uniformity);
/* Where the lanes that take this edge wait. */
uint32_t route_target(const ir_sweep *sweep, const ir_block *from, const ir_block *to);
/* Whether a sub-group operation may lack lanes that are still to come to one. */
bool may_miss_lanes(const ir_kernel *kernel, const wave_route *route);

/* Whether all the lanes that the wave began with are there. */
static inline bool is_whole_at(const route_stop *stop)
{
    return !stop->has_parked && !stop->has_lost;
}

#endif
