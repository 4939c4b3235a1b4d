/* The commands that copy and fill, through accessors and through pointers. */
#include "lib/core/buffer.h"
#include "lib/core/pointers.h"
#include "lib/core/queue.h"

#include <string.h>

/* A copy or fill of this size takes a GPU some microseconds. */
enum { LONG_BYTES = 1 << 20 };

static sy_event refuse(sy_queue *q, const char *call, fault *why)
{
    fault_prefix(why, "%s: ", call);
    return queue_refuse(q, why);
}

static sy_event submit_move(sy_queue *q, struct request *request)
{
    if (request->work.move.bytes == 0)
        request->work.kind = WORK_NOTHING;
    request->is_long = request->work.move.bytes >= LONG_BYTES;
    request->may_block = q->engine->site != HOST_SITE && move_is_slow_to_issue(&request->work);
    return queue_submit(q, request);
}

/* Every byte of a destination is written, so its old ones need not travel. */
static bool resolve_destination(sy_accessor accessor, struct access *to, fault *why)
{
    if (!buffer_resolve(accessor, to, why))
        return fault_prefix(why, "the destination: ");
    if (to->mode == SY_WRITE)
        to->mode = SY_OVERWRITE;
    return access_writes(to) || fault_set(why, SY_INVALID, "the destination is a read accessor");
}

static bool resolve_source(sy_accessor accessor, struct access *from, const struct access *to, fault *why)
{
    if (!buffer_resolve(accessor, from, why))
        return fault_prefix(why, "the source: ");
    if (!access_reads(from))
        return fault_set(why, SY_INVALID, "the source is an accessor that only writes");
    if (to->end - to->start != from->end - from->start)
        return fault_set(why, SY_INVALID, "the destination has %zu bytes, but the source has %zu", to->end - to->start,
                         from->end - from->start);
    if (to->buffer == from->buffer && to->start < from->end && from->start < to->end)
        return fault_set(why, SY_INVALID, "the destination and the source overlap");
    from->mode = SY_READ;
    return true;
}

sy_event sy_copy(sy_queue *q, sy_accessor to, sy_accessor from)
{
    sy_event refusal;
    if (!queue_admits(q, "sy_copy", &refusal))
        return refusal;
    fault why;
    struct access parts[2];
    struct request request = {.work.kind = WORK_COPY, .accesses = parts, .access_count = 2};
    if (!resolve_destination(to, &parts[0], &why) || !resolve_source(from, &parts[1], &parts[0], &why) ||
        !buffer_locate(&parts[0], q->engine, &request.work.move.to, &why) ||
        !buffer_locate(&parts[1], q->engine, &request.work.move.from, &why))
        return refuse(q, "sy_copy", &why);
    request.work.move.bytes = parts[0].end - parts[0].start;
    return submit_move(q, &request);
}

sy_event sy_fill(sy_queue *q, sy_accessor to, const void *element)
{
    sy_event refusal;
    if (!queue_admits(q, "sy_fill", &refusal))
        return refusal;
    fault why;
    struct access part;
    struct request request = {.work.kind = WORK_FILL, .accesses = &part, .access_count = 1, .payload = element};
    if (!resolve_destination(to, &part, &why) ||
        !(element || access_is_empty(&part) || fault_set(&why, SY_INVALID, "the element is NULL")) ||
        !buffer_locate(&part, q->engine, &request.work.move.to, &why))
        return refuse(q, "sy_fill", &why);
    request.work.move.bytes = part.end - part.start;
    request.payload_bytes = element ? part.buffer->element_size : 0;
    return submit_move(q, &request);
}

/* To a device, another's shared and pinned memory is ordinary. */
static bool locate_pointer(const sy_queue *q, const char *role, const void *pointer, size_t bytes, place *result,
                           fault *why)
{
    if (!pointer)
        return fault_set(why, SY_INVALID, "the %s is NULL", role);
    const struct block *block = pointers_find(pointer);
    if (block && !block_holds(block, pointer, bytes))
        return fault_set(why, SY_INVALID, "%zu bytes at the %s run past the end of its allocation", bytes, role);
    if (block && block->engine != q->engine && block->memory.kind == MEMORY_DEVICE)
        return fault_set(why, SY_INVALID, "the %s is memory of %s, but the queue is on %s", role,
                         block->engine->device->info.id, q->engine->device->info.id);
    *result = block_place(block && block->engine == q->engine ? block : NULL, pointer);
    return true;
}

static bool are_apart(const void *to, const void *from, size_t bytes, fault *why)
{
    return ((uintptr_t)to - (uintptr_t)from >= bytes && (uintptr_t)from - (uintptr_t)to >= bytes) ||
           fault_set(why, SY_INVALID, "the destination and the source overlap");
}

static void copy_on_host(void *to, void *const data[])
{
    memcpy(to, data[0], (uintptr_t)data[1]);
}

sy_event sy_memcpy(sy_queue *q, void *to, const void *from, size_t bytes)
{
    sy_event refusal;
    if (!queue_admits(q, "sy_memcpy", &refusal))
        return refusal;
    fault why;
    struct request request = {.work = {.kind = WORK_COPY, .move.bytes = bytes}, .order = ORDER_AGAINST_ALL};
    if (bytes > 0 &&
        (!locate_pointer(q, "destination", to, bytes, &request.work.move.to, &why) ||
         !locate_pointer(q, "source", from, bytes, &request.work.move.from, &why) || !are_apart(to, from, bytes, &why)))
        return refuse(q, "sy_memcpy", &why);
    if (!request.work.move.to.host || !request.work.move.from.host || q->engine->site == HOST_SITE)
        return submit_move(q, &request);

    const void *data[] = {from, (const void *)bytes};
    request.work = (struct work){.kind = WORK_HOST_TASK, .task = {copy_on_host, to}};
    request.payload = (const void *)data;
    request.payload_bytes = sizeof data;
    return queue_submit(q, &request);
}

sy_event sy_memset(sy_queue *q, void *to, int byte, size_t bytes)
{
    sy_event refusal;
    if (!queue_admits(q, "sy_memset", &refusal))
        return refusal;
    fault why;
    unsigned char pattern = (unsigned char)byte;
    struct request request = {.work = {.kind = WORK_FILL, .move.bytes = bytes},
                              .order = ORDER_AGAINST_ALL,
                              .payload = &pattern,
                              .payload_bytes = sizeof pattern};
    if (bytes > 0 && !locate_pointer(q, "destination", to, bytes, &request.work.move.to, &why))
        return refuse(q, "sy_memset", &why);
    if (request.work.move.to.host) {
        fault_set(&why, SY_INVALID, "the destination is not in an allocation of %s", q->engine->device->info.id);
        return refuse(q, "sy_memset", &why);
    }
    return submit_move(q, &request);
}
