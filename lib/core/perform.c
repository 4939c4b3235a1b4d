/* Gives one command's work to its stream: a launch in as many pieces as the device needs, a copy or a fill. */
#include "lib/core/perform.h"

#include "lib/core/arguments.h"
#include "lib/core/lane.h"
#include "lib/core/variant.h"
#include "lib/trace/trace.h"

/* Steps `first` to the next piece, with dimension 0 fastest. False after the last. */
static bool next_piece(uint64_t first[], const uint64_t groups[], const uint64_t max_groups[])
{
    for (unsigned d = 0; d < IR_DIMENSIONS; d++) {
        if (groups[d] - first[d] > max_groups[d]) {
            first[d] += max_groups[d];
            return true;
        }
        first[d] = 0;
    }
    return false;
}

static bool launch_pieces(struct command *command, const device *owner, fault *why)
{
    const struct variant *variant = command->work.launch.variant;
    const struct shape *shape = &command->work.launch.shape;
    char *block = command->lists.payload.items;
    launch piece = {
        .local_bytes = shape->local_bytes, .arguments = block, .uses_pointers = command->work.launch.uses_pointers};
    uint64_t first[IR_DIMENSIONS] = {0};
    for (;;) {
        for (unsigned d = 0; d < IR_DIMENSIONS; d++) {
            uint64_t left = shape->groups[d] - first[d];
            piece.groups[d] = left < owner->max_groups[d] ? left : owner->max_groups[d];
            piece.group_size[d] = shape->group_size[d];
        }
        if (!owner->backend->launch(command->lane->stream, variant->program, &piece, why))
            return fault_prefix(why, "kernel '%s': ", variant->kernel->name);
        if (!next_piece(first, shape->groups, owner->max_groups))
            return true;
        for (unsigned d = 0; d < IR_DIMENSIONS; d++)
            arguments_set_hidden(block, variant->kernel, IR_ROLE_FIRST_GROUP, d, first[d]);
    }
}

static bool do_work(struct command *command, const device *owner, fault *why)
{
    stream *on = command->lane->stream;
    const struct work *work = &command->work;
    switch (work->kind) {
    case WORK_LAUNCH:
        return launch_pieces(command, owner, why);
    case WORK_COPY:
    case WORK_TRANSFER:
        return owner->backend->copy(on, work->move.to, work->move.from, work->move.bytes, why);
    case WORK_FILL:
        return owner->backend->fill(on, work->move.to, work->move.bytes, command->lists.payload.items,
                                    command->lists.payload.count, why);
    default:
        command->seconds = 0;
        return !work->freed || !owner->backend->note_freed || owner->backend->note_freed(on, work->freed, why);
    }
}

/* A command that cannot be timed still runs. */
static marker *mark_time(const struct command *command, const device *owner)
{
    marker *point;
    fault ignored;
    bool is_wanted = (command->is_timed || trace_is_on) && command->work.kind != WORK_NOTHING;
    return is_wanted && owner->backend->mark(command->lane->stream, &point, &ignored) ? point : NULL;
}

bool perform(struct command *command, uint64_t backlog, fault *why)
{
    const device *owner = command->lane->engine->device;
    bool has_records = command->work.kind == WORK_LAUNCH && command->work.launch.variant->has_records;
    if (has_records && !records_prepare(command, why))
        return false;
    command->started = mark_time(command, owner);
    if (!do_work(command, owner, why))
        return false;
    command->stopped = mark_time(command, owner);
    return !has_records || records_collect(command, backlog, why);
}
