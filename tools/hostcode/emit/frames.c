/* A wave that stops at a barrier leaves in its frame what it will need, and the state in which to go on. The waves of
   a box take turns until all have finished. While any has only paused, those at a barrier wait. */
#include "tools/hostcode/emit/emitter.h"

typedef struct {
    uint32_t state, place[IR_DIMENSIONS];
    void *private_memory;
} frame_head;

enum { FINISHED, STARTING, FIRST_STOP, FRAME_ALIGN = 64 };

struct frames {
    uint64_t bytes, mask_offset;
    uint64_t (*offsets)[2]; /* by value id, and by whether it has escaped; 0 if it has no place */
    uint32_t *states;       /* by the id of a barrier */
    uint32_t first_pause;   /* the states of pauses come last */
    bool has_pauses, may_divide;

    LLVMValueRef first;
    LLVMValueRef current, turn, end, highest_state; /* variables */
    LLVMValueRef dispatch;
    LLVMBasicBlockRef next_turn;
};

static const route_stop *stop_of(const emitter *e, const ir_value *barrier)
{
    return &e->plan->route.stops[e->plan->route.sweep->station_of[barrier->block->id]];
}

static const ir_value_list *live_across(const emitter *e, const ir_value *barrier)
{
    const ir_cut_point *point = e->plan->cut.points.items;
    while (point->meeting != barrier)
        point++;
    return &point->live;
}

/* ---- the layout ---- */

static uint64_t size_of(const emitter *e, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(e->module), type);
}

static uint64_t reserve(const emitter *e, ir_type type, ir_spread spread)
{
    uint64_t size = size_of(e, part_type(e, type, spread));
    uint64_t offset = ir_align_up(e->frames->bytes, size < FRAME_ALIGN ? size : FRAME_ALIGN);
    e->frames->bytes = offset + size * part_count(e, spread);
    return offset;
}

static uint64_t *offset_in(const emitter *e, const ir_value *value, const ir_block *block)
{
    return &e->frames->offsets[value->id][ir_has_escaped(&e->plan->uniformity, value, block)];
}

static void reserve_values(const emitter *e, bool vectors)
{
    for (uint32_t i = 0; i < e->plan->cut.points.count; i++) {
        const ir_cut_point *point = &e->plan->cut.points.items[i];
        for (uint32_t j = 0; j < point->live.count; j++) {
            const ir_value *value = point->live.items[j];
            ir_spread spread = ir_shape_in(&e->plan->uniformity, value, point->meeting->block).spread;
            uint64_t *offset = offset_in(e, value, point->meeting->block);
            if (!*offset && (spread == IR_SCATTERED) == vectors)
                *offset = reserve(e, value->type, spread);
        }
    }
}

void make_frames(emitter *e)
{
    uint32_t count = e->plan->kernel->value_count, state = FIRST_STOP;
    struct frames *f = e->frames = IR_NEW(e->context, struct frames, 1);
    f->offsets = ir_allocate(e->context, count, sizeof *f->offsets);
    f->states = IR_NEW(e->context, uint32_t, count);
    f->bytes = sizeof(frame_head);
    for (uint32_t kind = BARRIER_WAITS; kind <= BARRIER_PAUSES; kind++) {
        f->first_pause = state;
        for (uint32_t i = 0; i < e->plan->cut.points.count; i++) {
            const ir_value *barrier = e->plan->cut.points.items[i].meeting;
            if (barrier->index != kind)
                continue;
            f->states[barrier->id] = state++;
            f->may_divide |= kind == BARRIER_WAITS && stop_of(e, barrier)->has_parked;
            if (!f->mask_offset && !is_whole_at(stop_of(e, barrier)))
                f->mask_offset = reserve(e, IR_I1, IR_SCATTERED);
        }
    }
    f->has_pauses = state > f->first_pause;
    reserve_values(e, false);
    reserve_values(e, true);
    f->bytes = ir_align_up(f->bytes, e->plan->lanes > 1 ? FRAME_ALIGN : sizeof(uint64_t));
}

/* Each part of a divided wave has a lane at least. */
uint64_t frame_bytes_for_wave(const emitter *e)
{
    return e->frames->bytes * (e->frames->may_divide ? wave_lanes(e->plan) : 1);
}

/* ---- taking turns ---- */

static LLVMValueRef in_frame(const emitter *e, uint64_t offset)
{
    return advance_by(e, get(e, e->frames->current), (int64_t)offset);
}

LLVMValueRef frame_place(const emitter *e, uint32_t dimension)
{
    return load(e, e->i32, in_frame(e, offsetof(frame_head, place) + dimension * sizeof(uint32_t)));
}

LLVMValueRef frame_private_memory(const emitter *e)
{
    return load(e, e->pointer, in_frame(e, offsetof(frame_head, private_memory)));
}

void begin_frames(emitter *e, LLVMValueRef first)
{
    struct frames *f = e->frames;
    f->first = first;
    f->current = new_variable(e, e->pointer);
    f->turn = new_variable(e, e->pointer);
    f->end = new_variable(e, e->pointer);
    f->highest_state = new_variable(e, e->i32);
    set(e, f->end, first);
}

static void take_new_frame(const emitter *e)
{
    LLVMValueRef frame = get(e, e->frames->end);
    set(e, e->frames->current, frame);
    set(e, e->frames->end, advance_by(e, frame, (int64_t)e->frames->bytes));
}

void add_frame(emitter *e, const LLVMValueRef place[], LLVMValueRef private_memory)
{
    take_new_frame(e);
    store(e, in_frame(e, offsetof(frame_head, state)), integer(e->i32, STARTING));
    for (uint32_t d = 0; d < IR_DIMENSIONS; d++)
        store(e, in_frame(e, offsetof(frame_head, place) + d * sizeof(uint32_t)), place[d]);
    store(e, in_frame(e, offsetof(frame_head, private_memory)), private_memory);
}

static void note_state(const emitter *e, LLVMValueRef state)
{
    LLVMValueRef highest = e->frames->highest_state;
    set(e, highest, e->frames->has_pauses ? simple_intrinsic(e, "llvm.umax", VALUES(get(e, highest), state)) : state);
}

static void leave_in_state(const emitter *e, uint32_t state)
{
    store(e, in_frame(e, offsetof(frame_head, state)), integer(e->i32, state));
    if (state != FINISHED)
        note_state(e, integer(e->i32, state));
}

void take_turns(emitter *e, LLVMBasicBlockRef all_done)
{
    struct frames *f = e->frames;
    set(e, f->highest_state, integer(e->i32, STARTING));
    LLVMBasicBlockRef round = begin_block(e);
    LLVMValueRef end = get(e, f->end);
    LLVMValueRef some_paused = compare_constant(e, LLVMIntUGE, get(e, f->highest_state), f->first_pause);
    LLVMValueRef least_due = choose(e, some_paused, integer(e->i32, f->first_pause), integer(e->i32, STARTING));
    set(e, f->highest_state, integer(e->i32, FINISHED));
    set(e, f->turn, f->first);

    LLVMBasicBlockRef turn = begin_block(e), start = new_block(e), round_end = new_block(e);
    f->next_turn = new_block(e);
    set(e, f->current, get(e, f->turn));
    clear_wave(e);
    LLVMValueRef state = load(e, e->i32, in_frame(e, offsetof(frame_head, state)));
    if (f->has_pauses) {
        LLVMBasicBlockRef due = new_block(e), waits = new_block(e);
        LLVMBuildCondBr(e->b, LLVMBuildICmp(e->b, LLVMIntUGE, state, least_due, ""), due, waits);
        LLVMPositionBuilderAtEnd(e->b, waits);
        note_state(e, state);
        LLVMBuildBr(e->b, f->next_turn);
        LLVMPositionBuilderAtEnd(e->b, due);
    }
    f->dispatch = LLVMBuildSwitch(e->b, state, f->next_turn, e->plan->cut.points.count + 1);
    LLVMAddCase(f->dispatch, integer(e->i32, STARTING), start);

    LLVMPositionBuilderAtEnd(e->b, e->wave_end);
    leave_in_state(e, FINISHED);
    LLVMBuildBr(e->b, f->next_turn);

    LLVMPositionBuilderAtEnd(e->b, f->next_turn);
    LLVMValueRef next = advance_by(e, get(e, f->turn), (int64_t)f->bytes);
    set(e, f->turn, next);
    LLVMBuildCondBr(e->b, LLVMBuildICmp(e->b, LLVMIntNE, next, end, ""), turn, round_end);
    LLVMPositionBuilderAtEnd(e->b, round_end);
    LLVMBuildCondBr(e->b, compare_constant(e, LLVMIntNE, get(e, f->highest_state), FINISHED), round, all_done);
    LLVMPositionBuilderAtEnd(e->b, start);
}

/* ---- stopping and going on ---- */

/* By block id: whether the wave may have run it since it last saved its values. */
static void mark_recent(bool is_recent[], const ir_block *block)
{
    is_recent[block->id] = true;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const ir_block *from = block->predecessors.items[i];
        if (!is_recent[from->id] && !closing_barrier(from))
            mark_recent(is_recent, from);
    }
}

static void save_parts(const emitter *e, uint64_t offset, pieces parts)
{
    for (uint32_t p = 0; p < MOST_PIECES && parts.at[p]; p++)
        store(e, in_frame(e, offset + p * size_of(e, LLVMTypeOf(parts.at[p]))), parts.at[p]);
}

static pieces saved_parts(const emitter *e, uint64_t offset, ir_type type, ir_spread spread)
{
    pieces parts = {0};
    LLVMTypeRef part = part_type(e, type, spread);
    for (uint32_t p = 0; p < part_count(e, spread); p++)
        parts.at[p] = load(e, part, in_frame(e, offset + p * size_of(e, part)));
    return parts;
}

void save_wave(emitter *e, const ir_value *barrier)
{
    bool *is_recent = IR_NEW(e->context, bool, e->plan->kernel->blocks.count);
    mark_recent(is_recent, e->block);
    const ir_value_list *live = live_across(e, barrier);
    for (uint32_t i = 0; i < live->count; i++) {
        const ir_value *value = live->items[i];
        if (is_recent[value->block->id] || ir_has_escaped(&e->plan->uniformity, value, e->block))
            save_parts(e, *offset_in(e, value, e->block), parts_of(e, value, shape_of(e, value).spread));
    }
    if (!is_whole_at(stop_of(e, barrier)))
        save_parts(e, e->frames->mask_offset, e->mask);
}

void divide_wave(emitter *e, const ir_value *barrier)
{
    leave_in_state(e, e->frames->states[barrier->id]);
    LLVMValueRef old = in_frame(e, 0);
    take_new_frame(e);
    LLVMBuildMemCpy(e->b, in_frame(e, 0), 1, old, 1, integer(e->i64, (int64_t)e->frames->bytes));
}

void stop_wave(emitter *e, const ir_value *barrier)
{
    leave_in_state(e, e->frames->states[barrier->id]);
    LLVMBuildBr(e->b, e->frames->next_turn);
}

void resume_wave(emitter *e, const ir_value *barrier)
{
    LLVMBasicBlockRef block = new_block(e);
    LLVMAddCase(e->frames->dispatch, integer(e->i32, e->frames->states[barrier->id]), block);
    LLVMPositionBuilderAtEnd(e->b, block);
    const ir_value_list *live = live_across(e, barrier);
    for (uint32_t i = 0; i < live->count; i++) {
        const ir_value *value = live->items[i];
        restore(e, value, saved_parts(e, *offset_in(e, value, e->block), value->type, shape_of(e, value).spread));
    }
    bool is_whole = is_whole_at(stop_of(e, barrier));
    e->mask = is_whole ? existing_lanes(e) : saved_parts(e, e->frames->mask_offset, IR_I1, IR_SCATTERED);
}
