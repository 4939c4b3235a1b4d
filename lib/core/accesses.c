/* What a command's accesses do to its buffers, when it is submitted and when it retires. */
#include "lib/core/buffer.h"

static bool follow_uses(struct command *command, const struct access *access)
{
    EACH_SEGMENT (segment, &access->buffer->segments, access->start, access->end) {
        bool has_followed = access_writes(access) ? segment_follow_all(segment, command)
                                                  : segment_follow_filler(segment, command, command->site);
        if (!has_followed || !segment_reserve(segment))
            return false;
    }
    return true;
}

/* Accesses may overlap, so each step is taken for all of them before the next. */
bool buffers_prepare(struct command *command, struct lane_set *lanes, const struct access accesses[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (access_is_empty(&accesses[i]))
            continue;
        if (!command_add_access(command, &accesses[i]))
            return false;
        segments_tidy(&accesses[i].buffer->segments, accesses[i].start, accesses[i].end);
    }
    const struct access *own = command->lists.accesses.items;
    count = command->lists.accesses.count;
    for (size_t i = 0; i < count; i++)
        if (own[i].mode == SY_OVERWRITE
                ? !segments_cut(&own[i].buffer->segments, own[i].start, own[i].end)
                : !buffer_bring(&own[i], command->site, lanes, command->work.kind == WORK_HOST_ACCESS))
            return false;
    for (size_t i = 0; i < count; i++)
        if (!follow_uses(command, &own[i]))
            return false;
    return true;
}

static void commit_read(struct command *command, const struct access *access)
{
    buffer_note_access(command, access);
    EACH_SEGMENT (segment, &access->buffer->segments, access->start, access->end)
        segment_add_use(segment, command, ONLY_READS);
}

static void commit_write(struct command *command, const struct access *access, struct lane_set *lanes)
{
    enum homeward homeward = buffer_note_access(command, access);
    struct segment *segment = segments_reset(&access->buffer->segments, access->start, access->end);
    segment->valid = UINT32_C(1) << command->site;
    segment->homeward = homeward;
    segment_add_use(segment, command, command->site);
    access->buffer->replicas[command->site]->writer = lanes;
}

void buffers_commit(struct command *command, struct lane_set *lanes)
{
    const struct access *accesses = command->lists.accesses.items;
    for (size_t i = 0; i < command->lists.accesses.count; i++)
        if (!access_writes(&accesses[i]))
            commit_read(command, &accesses[i]);
    for (size_t i = 0; i < command->lists.accesses.count; i++)
        if (access_writes(&accesses[i]))
            commit_write(command, &accesses[i], lanes);
}

static struct marks *marks_of(const struct access *access, unsigned site)
{
    return &access->buffer->replicas[site]->marks;
}

/* A transfer does not fail on bad data: it carries the marks. */
struct failure *buffers_find_bad_input(const struct command *command)
{
    struct failure *failure = NULL;
    for (size_t i = 0; command->work.kind != WORK_TRANSFER && !failure && i < command->lists.accesses.count; i++) {
        const struct access *access = &command->lists.accesses.items[i];
        if (access_reads(access))
            failure = marks_find(marks_of(access, command->site), access->start, access->end);
    }
    return failure;
}

void buffers_note_outcome(const struct command *command)
{
    bool is_transfer = command->work.kind == WORK_TRANSFER;
    for (size_t i = 0; i < command->lists.accesses.count; i++) {
        const struct access *access = &command->lists.accesses.items[i];
        struct marks *marks = marks_of(access, command->site);
        if (is_transfer && !command->failure)
            marks_copy(marks, marks_of(access, command->work.move.from_site), access->start, access->end);
        else if (is_transfer || access->mode == SY_OVERWRITE || (access_writes(access) && command->failure))
            marks_set(marks, access->start, access->end, command->failure);
    }
}
