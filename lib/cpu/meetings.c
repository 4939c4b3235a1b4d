/* Where work-items wait for each other: barriers and sub-group operations.

   Nearly always, all who must meet in one wave are active together, and a barrier only passes the turn to the next
   wave. Otherwise the wave is divided: the lanes that cannot wait with the others go on in a copy of it, so that
   registers and uniform values hold for each part. The parts never join again. */
#include "lib/cpu/interpreter.h"
#include "spirv/ir/probe.h"

#include <stdlib.h>

enum { SUB_GROUPS = CPU_MAX_GROUP_SIZE / BC_CHUNK_LANES };

static const uint32_t *masks_of(wave *w, const step *s, uint32_t chunk)
{
    return LANES(uint32_t, operand_of(w, s, 0), chunk);
}

/* What the lanes of a sub-group bring to an operation. */
typedef struct {
    const uint32_t *values;
    uint32_t votes;
} offer;

static offer offer_of(wave *w, const step *s, uint32_t chunk)
{
    if (s->code.opcode.op == IR_BALLOT)
        return (offer){.votes = SCALAR(lane_set, w, s->code.operands[1]).words[chunk] & w->active.words[chunk]};
    return (offer){.values = s->code.opcode.op == IR_SHUFFLE ? LANES(uint32_t, operand_of(w, s, 1), chunk) : NULL};
}

static void take_results(wave *w, const step *s, uint32_t chunk, offer all)
{
    uint32_t results[BC_CHUNK_LANES];
    if (s->code.opcode.op == IR_SHUFFLE) {
        const uint32_t *sources = LANES(uint32_t, operand_of(w, s, 2), chunk);
        for (uint32_t lane = 0; lane < BC_CHUNK_LANES; lane++)
            results[lane] = all.values[sources[lane] % BC_CHUNK_LANES];
    } else if (s->code.opcode.op == IR_BALLOT) {
        const uint32_t *masks = masks_of(w, s, chunk);
        for (uint32_t lane = 0; lane < BC_CHUNK_LANES; lane++)
            results[lane] = all.votes & masks[lane];
    } else {
        return;
    }
    memcpy(LANES(uint32_t, result_of(w, s), chunk), results, sizeof results);
}

static bool awaits_others(wave *w, const step *s)
{
    EACH_CHUNK (chunk, w) {
        uint32_t absent = w->group->alive[w->first_chunk + chunk] & ~w->active.words[chunk];
        if (!absent)
            continue;
        EACH_ACTIVE_LANE (lane, w, chunk)
            if (masks_of(w, s, chunk)[lane] & absent)
                return true;
    }
    return false;
}

static const step *stop(wave *w, const step *s, wave_state state)
{
    w->state = state;
    w->position = s;
    return NULL;
}

HANDLER(meet_sub_group)
{
    if (awaits_others(w, s))
        return stop(w, s, WAVE_AT_SUB_GROUP);
    EACH_CHUNK (chunk, w)
        take_results(w, s, chunk, offer_of(w, s, chunk));
    return s + 1;
}

HANDLER(meet_group)
{
    return stop(w, s, WAVE_AT_BARRIER);
}

/* With whoever watches the kernel. */
HANDLER(meet_probe)
{
    const ir_probe *watcher = s->code.source->probe;
    EACH_CHUNK (chunk, w) {
        ir_lanes lanes = {.group_id = w->group->id,
                          .sub_group = w->first_chunk + chunk,
                          .active = w->active.words[chunk],
                          .results = LANES(uint64_t, result_of(w, s), chunk)};
        for (unsigned i = 0; i < IR_PROBE_OPERANDS; i++)
            lanes.operands[i] = LANES(uint64_t, operand_of(w, s, i), chunk);
        if (!watcher->observe(watcher, &lanes)) {
            wave_park(w, &w->active, NULL, BC_EXIT);
            return wave_resume(w);
        }
    }
    return s + 1;
}

const handler_entry meeting_handlers[] = {
    {{BC_VECTOR, IR_PROBE, IR_I64, 0}, meet_probe},
    {{BC_VECTOR, IR_BARRIER, IR_VOID, 0}, meet_group},
    {{BC_VECTOR, IR_SUB_GROUP_BARRIER, IR_VOID, 0}, meet_sub_group},
    {{BC_VECTOR, IR_SHUFFLE, IR_I32, 0}, meet_sub_group},
    {{BC_VECTOR, IR_BALLOT, IR_I32, 0}, meet_sub_group},
    {{0}, NULL},
};

/* ---- dividing waves ---- */

static wave *copy_wave(wave_list *waves, const wave *original)
{
    wave *copy = aligned_alloc(BC_ALIGN, waves->wave_bytes);
    if (!copy)
        return NULL;
    memcpy(copy, original, waves->wave_bytes);
    copy->parked = (parked_lanes *)((char *)copy + ((char *)original->parked - (const char *)original));
    copy->next = NULL;
    *waves->end = copy;
    waves->end = &copy->next;
    return copy;
}

static bool hand_over_parked_lanes(wave_list *waves, wave *w)
{
    wave *copy = copy_wave(waves, w);
    if (!copy)
        return false;
    copy->state = WAVE_RUNNING;
    copy->position = wave_resume(copy);
    w->parked_count = 0;
    w->earliest = NO_STATION;
    return true;
}

/* ---- sub-group operations between waves ---- */

/* The lanes of one sub-group that wait, in whichever wave. */
typedef struct {
    uint32_t present, votes;
    uint32_t masks[BC_CHUNK_LANES], values[BC_CHUNK_LANES];
    uint8_t ops[BC_CHUNK_LANES];
} gathering;

static void gather(gathering *sub_groups, wave *w)
{
    EACH_CHUNK (chunk, w) {
        gathering *g = &sub_groups[w->first_chunk + chunk];
        offer own = offer_of(w, w->position, chunk);
        g->present |= w->active.words[chunk];
        g->votes |= own.votes;
        EACH_ACTIVE_LANE (lane, w, chunk) {
            g->masks[lane] = masks_of(w, w->position, chunk)[lane];
            g->values[lane] = own.values ? own.values[lane] : 0;
            g->ops[lane] = w->position->code.opcode.op;
        }
    }
}

static bool has_company(const gathering *g, uint32_t lane, uint32_t alive)
{
    EACH_BIT (other, g->masks[lane] & alive)
        if (!(g->present >> other & 1) || g->masks[other] != g->masks[lane] || g->ops[other] != g->ops[lane])
            return false;
    return true;
}

/* Lets those lanes of the wave go on whose company is complete. Returns false if memory ran out. */
static bool release(wave_list *waves, wave *w, const gathering *sub_groups)
{
    lane_set ready = {0}, unready = w->active;
    uint32_t any_ready = 0, any_unready = 0;
    EACH_CHUNK (chunk, w) {
        uint32_t index = w->first_chunk + chunk;
        EACH_ACTIVE_LANE (lane, w, chunk)
            ready.words[chunk] |= (uint32_t)has_company(&sub_groups[index], lane, w->group->alive[index]) << lane;
        unready.words[chunk] &= ~ready.words[chunk];
        any_ready |= ready.words[chunk];
        any_unready |= unready.words[chunk];
    }
    if (!any_ready)
        return true;
    if (any_unready) {
        wave *copy = copy_wave(waves, w);
        if (!copy)
            return false;
        wave_activate(copy, &unready);
        wave_activate(w, &ready);
    }
    EACH_CHUNK (chunk, w) {
        const gathering *g = &sub_groups[w->first_chunk + chunk];
        take_results(w, w->position, chunk, (offer){g->values, g->votes});
    }
    w->state = WAVE_RUNNING;
    w->position++;
    return true;
}

static bool release_sub_groups(wave_list *waves)
{
    gathering sub_groups[SUB_GROUPS] = {0};
    for (wave *w = waves->first; w; w = w->next)
        if (w->state == WAVE_AT_SUB_GROUP)
            gather(sub_groups, w);
    for (wave *w = waves->first; w; w = w->next)
        if (w->state == WAVE_AT_SUB_GROUP && !release(waves, w, sub_groups))
            return false;
    return true;
}

/* ---- taking turns ---- */

static void release_barrier(wave_list *waves)
{
    for (wave *w = waves->first; w; w = w->next)
        if (w->state == WAVE_AT_BARRIER) {
            w->state = WAVE_RUNNING;
            w->position++;
        }
}

static group_outcome take_turns(wave_list *waves)
{
    for (;;) {
        bool has_run = false, is_in_state[WAVE_FINISHED + 1] = {false};
        for (wave *w = waves->first; w; w = w->next) {
            if (w->state == WAVE_RUNNING) {
                wave_run(w, w->position);
                has_run = true;
                if (w->parked_count && !hand_over_parked_lanes(waves, w))
                    return GROUP_NO_MEMORY;
            }
            is_in_state[w->state] = true;
        }
        if (!has_run)
            return GROUP_STUCK;
        if (is_in_state[WAVE_AT_SUB_GROUP]) {
            if (!release_sub_groups(waves))
                return GROUP_NO_MEMORY;
        } else if (is_in_state[WAVE_AT_BARRIER]) {
            release_barrier(waves);
        } else {
            return GROUP_FINISHED;
        }
    }
}

group_outcome run_group(wave_list *waves)
{
    wave **end = waves->end;
    group_outcome outcome = take_turns(waves);
    for (wave *copy = *end, *next; copy; copy = next) {
        next = copy->next;
        free(copy);
    }
    *end = NULL;
    waves->end = end;
    return outcome;
}
