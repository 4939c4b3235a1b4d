/* The order in which work-items that run together visit the blocks of a tidy kernel, whatever its control flow.

   Those at the earliest station always go next, and take along any that they find waiting on the way. Every edge
   leads to a later station: each cycle is a run of stations, and an edge back to its header leads to one more station
   that closes the run. So nobody starts a cycle's next round until everybody has finished this one. A definition
   comes before its uses. */
#ifndef IR_SWEEP_H
#define IR_SWEEP_H

#include "spirv/ir/ir.h"

/* Unlike a natural loop, it may be entered at any block. */
typedef struct ir_cycle {
    const struct ir_cycle *parent;
    uint32_t index;
    uint32_t first, last; /* the stations of its header and of its close */
} ir_cycle;

typedef struct {
    ir_block *block;       /* for a close, the header */
    const ir_cycle *cycle; /* the innermost, or NULL */
    bool is_close;
} ir_station;

typedef struct {
    IR_LIST(ir_station) stations;
    uint32_t *station_of; /* by block id */
    uint32_t cycle_count;
} ir_sweep;

ir_sweep ir_find_sweep(const ir_kernel *kernel);
/* The station at which those who take this edge wait. */
uint32_t ir_edge_station(const ir_sweep *sweep, const ir_block *from, const ir_block *to);

static inline const ir_cycle *ir_innermost_cycle(const ir_sweep *sweep, const ir_block *block)
{
    return sweep->stations.items[sweep->station_of[block->id]].cycle;
}

static inline bool ir_cycle_contains(const ir_cycle *cycle, uint32_t station)
{
    return cycle->first <= station && station <= cycle->last;
}

#endif
