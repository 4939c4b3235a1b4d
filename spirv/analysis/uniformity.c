/* Starts from the hope that all is uniform, and weakens shapes until they agree. When a branch is found to diverge,
   its two parties are followed along the sweep, to see where they meet and which cycles they leave apart. */
#include "spirv/analysis/uniformity.h"

#include <string.h>

enum { NO_WRAP = IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP };

static const ir_shape uniform = {IR_UNIFORM, 0, NO_WRAP}, scattered = {IR_SCATTERED, 0, 0};

/* A party is a set of work-items that stays together, and is named by a number. */
enum { NOBODY, SEVERAL, FIRST_PARTY };

typedef struct {
    const ir_kernel *kernel;
    ir_uniformity result;

    /* While one branch is followed. */
    uint32_t *waiting; /* by station: the party there */
    uint32_t *leaving; /* by cycle index: the party that has left it */
    uint32_t occupied_stations, next_party;
    bool *is_visited; /* by block id */
    const ir_block **stack;
} analysis;

const ir_cycle *ir_parting_cycle(const ir_uniformity *uniformity, const ir_value *value)
{
    const ir_cycle *cycle = value->block ? ir_innermost_cycle(&uniformity->sweep, value->block) : NULL;
    while (cycle && !uniformity->is_left_apart[cycle->index])
        cycle = cycle->parent;
    return cycle;
}

bool ir_has_escaped(const ir_uniformity *uniformity, const ir_value *value, const ir_block *block)
{
    const ir_cycle *cycle = ir_parting_cycle(uniformity, value);
    return cycle && !ir_cycle_contains(cycle, uniformity->sweep.station_of[block->id]);
}

ir_shape ir_shape_in(const ir_uniformity *uniformity, const ir_value *value, const ir_block *block)
{
    return ir_has_escaped(uniformity, value, block) ? scattered : uniformity->shapes[value->id];
}

/* ---- control ---- */

static void add_party(uint32_t *place, uint32_t party)
{
    *place = *place == NOBODY || *place == party ? party : SEVERAL;
}

static void send(analysis *a, const ir_block *from, const ir_block *to, uint32_t party)
{
    const ir_sweep *sweep = &a->result.sweep;
    uint32_t station = ir_edge_station(sweep, from, to);
    a->occupied_stations += a->waiting[station] == NOBODY;
    add_party(&a->waiting[station], party);
    for (const ir_cycle *cycle = ir_innermost_cycle(sweep, from); cycle && station > cycle->last; cycle = cycle->parent)
        add_party(&a->leaving[cycle->index], party);
}

/* A party goes round again, and may then take any exit. Returns whether there is one. */
static bool send_round(analysis *a, const ir_cycle *cycle, uint32_t party)
{
    const ir_sweep *sweep = &a->result.sweep;
    uint32_t gone = a->leaving[cycle->index];
    if (gone != NOBODY && gone != party) {
        a->result.is_left_apart[cycle->index] = true;
        party = SEVERAL;
    }
    bool has_exit = false;
    for (uint32_t station = cycle->first; station < cycle->last; station++) {
        const ir_block *block = sweep->stations.items[station].block;
        for (unsigned i = 0; i < ir_successor_count(block); i++)
            if (ir_edge_station(sweep, block, block->successors[i]) > cycle->last) {
                send(a, block, block->successors[i], party);
                has_exit = true;
            }
    }
    return has_exit;
}

/* Returns the block at which both sides of the branch are sure to be together again, or NULL. */
static const ir_block *follow_parties(analysis *a, const ir_block *branch)
{
    const ir_sweep *sweep = &a->result.sweep;
    memset(a->waiting, 0, sweep->stations.count * sizeof *a->waiting);
    memset(a->leaving, 0, sweep->cycle_count * sizeof *a->leaving);
    a->occupied_stations = 0;
    a->next_party = FIRST_PARTY;
    for (unsigned i = 0; i < 2; i++)
        send(a, branch, branch->successors[i], a->next_party++);

    bool some_are_lost = false;
    for (uint32_t index = sweep->station_of[branch->id] + 1; a->occupied_stations; index++) {
        const ir_station *station = &sweep->stations.items[index];
        uint32_t party = a->waiting[index];
        if (party == NOBODY)
            continue;
        if (party == SEVERAL) {
            a->result.is_join[station->block->id] = true;
            party = a->next_party++;
        }
        if (--a->occupied_stations == 0)
            return some_are_lost ? NULL : station->block;
        if (station->is_close) {
            some_are_lost |= !send_round(a, station->cycle, party);
            continue;
        }
        some_are_lost |= ir_successor_count(station->block) == 0;
        for (unsigned i = 0; i < ir_successor_count(station->block); i++)
            send(a, station->block, station->block->successors[i], party);
    }
    return NULL;
}

static void mark_divergent(analysis *a, const ir_block *branch)
{
    a->result.diverges[branch->id] = true;
    const ir_block *reunion = follow_parties(a, branch);

    memset(a->is_visited, 0, a->kernel->blocks.count * sizeof *a->is_visited);
    uint32_t depth = 0;
    a->stack[depth++] = branch;
    while (depth) {
        const ir_block *block = a->stack[--depth];
        for (unsigned i = 0; i < ir_successor_count(block); i++) {
            const ir_block *next = block->successors[i];
            if (next == reunion || a->is_visited[next->id])
                continue;
            a->is_visited[next->id] = true;
            a->result.is_together[next->id] = false;
            a->stack[depth++] = next;
        }
    }
}

/* ---- values ---- */

static ir_shape strided(ir_type type, uint64_t stride, uint32_t no_wrap)
{
    int64_t in_range = ir_sign_extend(type, stride);
    /* Small strides cannot overflow in the arithmetic on them, and large ones are of no use. */
    if (in_range < -INT32_MAX || in_range > INT32_MAX || in_range != (int64_t)stride)
        return scattered;
    return (ir_shape){IR_STRIDED, in_range, in_range ? no_wrap & NO_WRAP : NO_WRAP};
}

/* What is true of both. A shape that is not known yet has no spread. */
static ir_shape weaker(ir_shape x, ir_shape y)
{
    if (!x.spread || !y.spread)
        return x.spread ? x : y;
    if (x.spread == IR_SCATTERED || y.spread == IR_SCATTERED || x.stride != y.stride)
        return scattered;
    return (ir_shape){x.spread == IR_UNIFORM ? y.spread : x.spread, x.stride, x.no_wrap & y.no_wrap};
}

static ir_shape operand_shape(const analysis *a, const ir_value *value, uint32_t index)
{
    const ir_block *block = value->op == IR_PHI ? value->incoming[index] : value->block;
    return ir_shape_in(&a->result, value->operands[index], block);
}

static ir_shape scaled(const ir_value *value, ir_shape shape, int64_t factor)
{
    if (factor < -INT32_MAX || factor > INT32_MAX)
        return scattered;
    uint32_t kept = factor < 0 ? IR_NO_SIGNED_WRAP : NO_WRAP;
    return strided(value->type, (uint64_t)(shape.stride * factor), shape.no_wrap & value->flags & kept);
}

/* No operand is scattered, and one has a stride. */
static ir_shape arithmetic_shape(const analysis *a, const ir_value *value)
{
    ir_shape x = operand_shape(a, value, 0), y = operand_shape(a, value, value->operand_count - 1);
    const ir_value *first = value->operands[0], *last = value->operands[value->operand_count - 1];
    switch (value->op) {
    case IR_ADD:
    case IR_PTR_ADD:
        return strided(value->type, (uint64_t)(x.stride + y.stride), x.no_wrap & y.no_wrap & value->flags);
    case IR_SUB:
        return strided(value->type, (uint64_t)(x.stride - y.stride), x.no_wrap & y.no_wrap & value->flags);
    case IR_MUL:
        if (first->op == IR_CONSTANT)
            return scaled(value, y, ir_sign_extend(first->type, first->bits));
        return last->op == IR_CONSTANT ? scaled(value, x, ir_sign_extend(last->type, last->bits)) : scattered;
    case IR_SHL:
        if (last->op != IR_CONSTANT || last->bits + 1 >= ir_type_bits(value->type) || last->bits > 30)
            return scattered;
        return scaled(value, x, INT64_C(1) << last->bits);
    case IR_TRUNC:
        /* A group has too few work-items for their ids to wrap. */
        if (first->op == IR_LOCAL_ID && value->type >= IR_I16)
            return x;
        return value->type == IR_I1 ? scattered : strided(value->type, (uint64_t)x.stride, x.no_wrap & value->flags);
    case IR_SEXT:
        return x.no_wrap & IR_NO_SIGNED_WRAP ? strided(value->type, (uint64_t)x.stride, IR_NO_SIGNED_WRAP) : scattered;
    case IR_ZEXT:
        return x.no_wrap & IR_NO_UNSIGNED_WRAP ? strided(value->type, (uint64_t)x.stride, NO_WRAP) : scattered;
    case IR_PTR_TO_INT:
    case IR_INT_TO_PTR:
    case IR_SPACE_CAST:
        return strided(value->type, (uint64_t)x.stride, 0);
    case IR_SELECT:
        return x.spread == IR_UNIFORM ? weaker(operand_shape(a, value, 1), y) : scattered;
    default:
        return scattered;
    }
}

static ir_shape id_shape(const analysis *a, const ir_value *id)
{
    if (a->kernel->group_size[id->dimension] == 1)
        return uniform;
    return strided(id->type, id->dimension == 0, NO_WRAP);
}

static ir_shape shape_from_operands(const analysis *a, const ir_value *value)
{
    ir_shape all = uniform;
    bool has_stride = false;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        ir_shape operand = operand_shape(a, value, i);
        if (operand.spread == IR_SCATTERED)
            return scattered;
        has_stride |= operand.stride != 0;
        all = weaker(all, operand);
    }
    return has_stride ? arithmetic_shape(a, value) : all;
}

static ir_shape phi_shape(const analysis *a, const ir_value *phi)
{
    if (a->result.is_join[phi->block->id])
        return scattered;
    ir_shape all = {0};
    for (uint32_t i = 0; i < phi->operand_count; i++)
        all = weaker(all, operand_shape(a, phi, i));
    return all;
}

static ir_shape shape_of(const analysis *a, const ir_value *value)
{
    switch (value->op) {
    case IR_VARIABLE:
    case IR_PARAM_ADDRESS:
        return value->op == IR_PARAM_ADDRESS || value->type == IR_PRIVATE_PTR ? scattered : uniform;
    case IR_LOCAL_ID:
    case IR_GLOBAL_ID:
        return id_shape(a, value);
    case IR_PHI:
        return phi_shape(a, value);
    case IR_GROUP_BROADCAST:
    case IR_GROUP_REDUCE:
        return uniform;
    default:
        /* Without a race, which needs one of these, all that read one address get one value. */
        if (ir_has(value, IR_IS_ATOMIC | IR_MEETS_GROUP | IR_MEETS_SUB_GROUP) || (value->flags & IR_VOLATILE))
            return scattered;
        return shape_from_operands(a, value);
    }
}

static bool weaken_block(analysis *a, const ir_block *block)
{
    bool changed = false;
    IR_EACH_INSTRUCTION (value, block) {
        ir_shape *shape = &a->result.shapes[value->id], old = *shape;
        *shape = weaker(old, shape_of(a, value));
        changed |= shape->spread != old.spread || shape->no_wrap != old.no_wrap;
    }
    if (block->last->op == IR_BRANCH && !a->result.diverges[block->id] &&
        operand_shape(a, block->last, 0).spread != IR_UNIFORM) {
        mark_divergent(a, block);
        changed = true;
    }
    return changed;
}

ir_uniformity ir_find_uniformity(const ir_kernel *kernel)
{
    ir_context *context = kernel->context;
    ir_sweep sweep = ir_find_sweep(kernel);
    uint32_t blocks = kernel->blocks.count;
    analysis a = {
        .kernel = kernel,
        .result = {.sweep = sweep,
                   .shapes = IR_NEW(context, ir_shape, kernel->value_count),
                   .diverges = IR_NEW(context, bool, blocks),
                   .is_join = IR_NEW(context, bool, blocks),
                   .is_together = IR_NEW(context, bool, blocks),
                   .is_left_apart = IR_NEW(context, bool, sweep.cycle_count)},
        .waiting = IR_NEW(context, uint32_t, sweep.stations.count),
        .leaving = IR_NEW(context, uint32_t, sweep.cycle_count),
        .is_visited = IR_NEW(context, bool, blocks),
        .stack = IR_NEW(context, const ir_block *, blocks + 1),
    };
    for (uint32_t id = 0; id < blocks; id++)
        a.result.is_together[id] = true;
    for (uint32_t i = 0; i < kernel->leaves.count; i++)
        a.result.shapes[kernel->leaves.items[i]->id] = shape_of(&a, kernel->leaves.items[i]);

    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, kernel)
            changed |= weaken_block(&a, block);
    }
    return a.result;
}
