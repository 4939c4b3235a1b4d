/* The wave's way through the stations, as plan/route.h lays it out. */
#include "tools/hostcode/emit/emitter.h"

static const ir_station *station_at(const emitter *e, uint32_t index)
{
    return &e->plan->route.sweep->stations.items[index];
}

static uint32_t station_count(const emitter *e)
{
    return e->plan->route.sweep->stations.count;
}

/* Those who wait at a cycle's close are the next to run its header, so the two share their mask. */
void make_stations(emitter *e)
{
    uint32_t count = station_count(e);
    e->waiting = IR_NEW(e->context, pieces, count);
    e->tests = IR_NEW(e->context, LLVMBasicBlockRef, count);
    e->runs = IR_NEW(e->context, LLVMBasicBlockRef, count);
    for (uint32_t i = 0; i < count; i++) {
        const route_stop *stop = &e->plan->route.stops[i];
        e->tests[i] = stop->may_be_idle && !stop->runs_idle ? new_block(e) : NULL;
        e->runs[i] = new_block(e);
        if (station_at(e, i)->is_close)
            e->waiting[i] = e->waiting[station_at(e, i)->cycle->first];
        else if (e->plan->lanes > 1)
            EACH_PIECE (p, e)
                e->waiting[i].at[p] = new_variable(e, vector_type(e, IR_I1));
    }
}

static pieces waiting_at(const emitter *e, uint32_t station)
{
    pieces mask = {0};
    EACH_PIECE (p, e)
        mask.at[p] = get(e, e->waiting[station].at[p]);
    return mask;
}

static void clear_station(const emitter *e, uint32_t station)
{
    for (uint32_t p = 0; p < MOST_PIECES && e->waiting[station].at[p]; p++)
        set(e, e->waiting[station].at[p], LLVMConstNull(vector_type(e, IR_I1)));
}

void clear_wave(emitter *e)
{
    forget_values(e, 0, station_count(e));
    for (uint32_t i = 0; i < station_count(e); i++)
        clear_station(e, i);
}

static LLVMBasicBlockRef destination(const emitter *e, route_step step)
{
    if (step.station == ROUTE_END)
        return e->wave_end;
    return step.is_occupied || !e->tests[step.station] ? e->runs[step.station] : e->tests[step.station];
}

static LLVMValueRef any_parked(const emitter *e, const route_stop *stop)
{
    pieces all = {0};
    for (uint32_t station = 0; station < station_count(e); station++) {
        if (!stop->parked[station])
            continue;
        pieces mask = waiting_at(e, station);
        EACH_PIECE (p, e)
            all.at[p] = all.at[p] ? binary(e, LLVMOr, all.at[p], mask.at[p]) : mask.at[p];
    }
    return any_lane(e, all);
}

/* ---- leaving a block ---- */

/* Sends the active lanes along an edge. */
static void send(emitter *e, const route_stop *stop, const ir_block *to)
{
    uint32_t target = route_target(e->plan->route.sweep, e->block, to);
    if (target == ROUTE_END)
        return;
    bool has_company = stop->parked[target];
    IR_EACH_PHI (phi, to) {
        ir_spread spread = e->plan->uniformity.shapes[phi->id].spread;
        const pieces *incoming = &e->slots[phi->id].incoming;
        pieces parts = parts_of(e, ir_phi_operand(phi, e->block), spread);
        bool blends = has_company && spread == IR_SCATTERED && e->plan->uniformity.is_join[to->id];
        for (uint32_t p = 0; p < part_count(e, spread); p++)
            set(e, incoming->at[p], blends ? blend(e, p, parts.at[p], get(e, incoming->at[p])) : parts.at[p]);
    }
    for (uint32_t p = 0; p < MOST_PIECES && e->waiting[target].at[p]; p++) {
        LLVMValueRef variable = e->waiting[target].at[p];
        set(e, variable, has_company ? binary(e, LLVMOr, get(e, variable), e->mask.at[p]) : e->mask.at[p]);
    }
}

static void follow_edge(emitter *e, const route_stop *stop, unsigned successor)
{
    if (e->block->successors[successor])
        send(e, stop, e->block->successors[successor]);
    LLVMBuildBr(e->b, destination(e, stop->next[successor]));
}

static void part_lanes(emitter *e, const route_stop *stop)
{
    remark(e, "divergent branch");
    pieces all = e->mask, condition = vectors_of(e, e->block->last->operands[0]);
    for (unsigned i = 0; i < 2; i++) {
        EACH_PIECE (p, e) {
            LLVMValueRef side = i ? LLVMBuildNot(e->b, condition.at[p], "") : condition.at[p];
            /* Constant lanes must not pass for a full mask. */
            side = binary(e, LLVMAnd, side, all.at[p]);
            e->mask.at[p] = LLVMIsConstant(side) ? LLVMBuildFreeze(e->b, side, "") : side;
        }
        send(e, stop, e->block->successors[i]);
    }
    LLVMBuildBr(e->b, destination(e, stop->next[0]));
}

static void branch_together(emitter *e, const route_stop *stop)
{
    LLVMBasicBlockRef edges[2] = {new_block(e), new_block(e)};
    LLVMBuildCondBr(e->b, scalar_of(e, e->block->last->operands[0], 0), edges[0], edges[1]);
    for (unsigned i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(e->b, edges[i]);
        follow_edge(e, stop, i);
    }
}

/* A frame has no room for parked lanes. With any, a pause is left out, and a barrier divides the wave. */
static void leave_at_barrier(emitter *e, const route_stop *stop, const ir_value *barrier)
{
    save_wave(e, barrier);
    if (stop->has_parked) {
        LLVMBasicBlockRef apart = new_block(e), together = new_block(e);
        LLVMBuildCondBr(e->b, any_parked(e, stop), apart, together);
        LLVMPositionBuilderAtEnd(e->b, apart);
        if (barrier->index == BARRIER_PAUSES) {
            follow_edge(e, stop, 0);
        } else {
            divide_wave(e, barrier);
            LLVMBuildBr(e->b, destination(e, stop->next[1]));
        }
        LLVMPositionBuilderAtEnd(e->b, together);
    }
    stop_wave(e, barrier);
    resume_wave(e, barrier);
    follow_edge(e, stop, 0);
}

/* ---- stations ---- */

static void take_phis(emitter *e)
{
    IR_EACH_PHI (phi, e->block) {
        const pieces *incoming = &e->slots[phi->id].incoming;
        pieces parts = {0};
        for (uint32_t p = 0; p < MOST_PIECES && incoming->at[p]; p++) {
            parts.at[p] = get(e, incoming->at[p]);
            set(e, incoming->at[p], LLVMGetPoison(LLVMTypeOf(parts.at[p])));
        }
        define(e, phi, parts);
    }
}

static void emit_block(emitter *e, uint32_t index)
{
    const ir_station *station = station_at(e, index);
    const route_stop *stop = &e->plan->route.stops[index];
    const ir_block *block = e->block = station->block;
    e->mask = is_whole_at(stop) ? existing_lanes(e) : waiting_at(e, index);
    clear_station(e, index);
    if (station->cycle && station->cycle->first == index)
        forget_values(e, index, station->cycle->last);
    take_phis(e);
    IR_EACH_INSTRUCTION (value, block) {
        e->location = value->location.line ? value->location : e->location;
        if (value->op != IR_PHI && value != block->last)
            emit_instruction(e, value);
    }

    if (closing_barrier(block))
        leave_at_barrier(e, stop, closing_barrier(block));
    else if (e->plan->uniformity.diverges[block->id])
        part_lanes(e, stop);
    else if (block->last->op == IR_BRANCH)
        branch_together(e, stop);
    else
        follow_edge(e, stop, 0);
}

void emit_stations(emitter *e)
{
    LLVMBuildBr(e->b, e->runs[0]);
    for (uint32_t i = 0; i < station_count(e); i++) {
        const route_stop *stop = &e->plan->route.stops[i];
        if (e->tests[i]) {
            LLVMBasicBlockRef idle = new_block(e);
            LLVMPositionBuilderAtEnd(e->b, e->tests[i]);
            LLVMBuildCondBr(e->b, any_lane(e, waiting_at(e, i)), e->runs[i], idle);
            LLVMPositionBuilderAtEnd(e->b, idle);
            clear_station(e, i);
            LLVMBuildBr(e->b, destination(e, stop->skip));
        }
        LLVMPositionBuilderAtEnd(e->b, e->runs[i]);
        if (station_at(e, i)->is_close)
            LLVMBuildBr(e->b, destination(e, stop->next[0]));
        else
            emit_block(e, i);
    }
}
