/* Finds the nested cycles and lines the blocks up. A cycle is all that its header reaches, and is reached from,
   through later blocks of the reverse postorder; it takes its header's place in that order. */
#include "spirv/analysis/sweep.h"

typedef struct {
    const ir_kernel *kernel;
    ir_sweep sweep;
    /* By block id. */
    ir_block **enclosing; /* the header of the innermost cycle that holds the block, other than the one that it heads */
    bool *is_header;
    const ir_block **reaches; /* the last header that the block was found to reach */
    ir_block **stack;
} sweeper;

static bool has_edge_back(const ir_block *block)
{
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        if (block->predecessors.items[i]->id >= block->id)
            return true;
    return false;
}

static void mark_what_reaches(sweeper *s, ir_block *header)
{
    uint32_t depth = 0;
    s->stack[depth++] = header;
    while (depth) {
        const ir_block *block = s->stack[--depth];
        for (uint32_t i = 0; i < block->predecessors.count; i++) {
            ir_block *from = block->predecessors.items[i];
            if (from->id > header->id && s->reaches[from->id] != header) {
                s->reaches[from->id] = header;
                s->stack[depth++] = from;
            }
        }
    }
}

static void claim_members(sweeper *s, ir_block *header)
{
    uint32_t depth = 0;
    s->stack[depth++] = header;
    while (depth) {
        const ir_block *block = s->stack[--depth];
        for (unsigned i = 0; i < ir_successor_count(block); i++) {
            ir_block *to = block->successors[i];
            if (s->reaches[to->id] == header && s->enclosing[to->id] != header) {
                s->enclosing[to->id] = header;
                s->stack[depth++] = to;
            }
        }
    }
}

static void add_station(sweeper *s, ir_block *block, const ir_cycle *cycle)
{
    s->sweep.station_of[block->id] = s->sweep.stations.count;
    IR_PUSH(s->kernel->context, s->sweep.stations, (ir_station){block, cycle, false});
}

static void place_members(sweeper *s, const ir_block *header, const ir_cycle *cycle)
{
    for (uint32_t id = header ? header->id + 1 : 0; id < s->kernel->blocks.count; id++) {
        ir_block *block = s->kernel->blocks.items[id];
        if (s->enclosing[id] != header)
            continue;
        if (!s->is_header[id]) {
            add_station(s, block, cycle);
            continue;
        }
        ir_cycle *inner = IR_NEW(s->kernel->context, ir_cycle, 1);
        *inner = (ir_cycle){.parent = cycle, .index = s->sweep.cycle_count++, .first = s->sweep.stations.count};
        add_station(s, block, inner);
        place_members(s, block, inner);
        inner->last = s->sweep.stations.count;
        IR_PUSH(s->kernel->context, s->sweep.stations, (ir_station){block, inner, true});
    }
}

ir_sweep ir_find_sweep(const ir_kernel *kernel)
{
    ir_context *context = kernel->context;
    uint32_t count = kernel->blocks.count;
    sweeper s = {
        .kernel = kernel,
        .sweep.station_of = IR_NEW(context, uint32_t, count),
        .enclosing = IR_NEW(context, ir_block *, count),
        .is_header = IR_NEW(context, bool, count),
        .reaches = IR_NEW(context, const ir_block *, count),
        .stack = IR_NEW(context, ir_block *, count),
    };
    IR_EACH_BLOCK (block, kernel) {
        s.is_header[block->id] = has_edge_back(block);
        if (s.is_header[block->id]) {
            mark_what_reaches(&s, block);
            claim_members(&s, block);
        }
    }
    place_members(&s, NULL, NULL);
    return s.sweep;
}

uint32_t ir_edge_station(const ir_sweep *sweep, const ir_block *from, const ir_block *to)
{
    uint32_t station = sweep->station_of[to->id];
    return station > sweep->station_of[from->id] ? station : sweep->stations.items[station].cycle->last;
}
