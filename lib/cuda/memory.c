/* Allocations, copies and fills. The host and every GPU share one space of addresses. */
#include "lib/cuda/driver.h"
#include <string.h>

/* A pattern up to this size starts a fill byte by byte, which does not make the host wait. */
enum { MAX_QUEUED_PATTERN_BYTES = 16 };

enum { MAX_SPARE_PINNED_BYTES = 256 << 20 };

static void release_from_device(device *base, void *address)
{
    (void)CUDA_CALL((cuda_device *)base, cuda.release((uintptr_t)address), "free memory", NULL);
}

static void release_pinned(device *base, void *address)
{
    (void)CUDA_CALL((cuda_device *)base, cuda.release_pinned(address), "free memory", NULL);
}

void cuda_open_memory(cuda_device *gpu)
{
    device *base = &gpu->base;
    spares_init(&gpu->spare_device_memory, base, release_from_device, base->info.global_bytes / SPARE_SHARE_OF_DEVICE);
    spares_init(&gpu->spare_pinned_memory, base, release_pinned, MAX_SPARE_PINNED_BYTES);
    pthread_mutex_init(&gpu->staging_lock, NULL);
}

static spares *pool_for(cuda_device *gpu, const allocation *memory)
{
    return memory->kind == MEMORY_PINNED ? &gpu->spare_pinned_memory : &gpu->spare_device_memory;
}

/* Shared memory would start with its pages wherever they were last used. */
static bool is_pooled(const allocation *memory)
{
    return memory->kind != MEMORY_SHARED;
}

static cu_result ask_driver(allocation *memory, size_t bytes)
{
    if (memory->kind == MEMORY_PINNED)
        return cuda.allocate_pinned(&memory->base, bytes, NV_MEMHOSTALLOC_PORTABLE | NV_MEMHOSTALLOC_DEVICEMAP);
    cu_address address = 0;
    cu_result result = memory->kind == MEMORY_SHARED ? cuda.allocate_managed(&address, bytes, NV_MEM_ATTACH_GLOBAL)
                                                     : cuda.allocate(&address, bytes);
    memory->base = (void *)(uintptr_t)address;
    return result;
}

static cu_result allocate(spares *pool, allocation *memory)
{
    size_t bytes = is_pooled(memory) ? spares_round_up(pool, memory->bytes) : memory->bytes + 1;
    cu_result result = ask_driver(memory, bytes);
    return result == NV_ERROR_OUT_OF_MEMORY && spares_release_all(pool) ? ask_driver(memory, bytes) : result;
}

bool cuda_allocate(device *base, allocation *memory, bool is_public, fault *why)
{
    (void)is_public;
    cuda_device *gpu = (cuda_device *)base;
    spares *pool = pool_for(gpu, memory);
    memory->base = is_pooled(memory) ? spares_take(pool, memory->bytes) : NULL;
    return memory->base || CUDA_CALL(gpu, allocate(pool, memory), "allocate memory", why);
}

void cuda_release(device *base, allocation *memory)
{
    if (is_pooled(memory))
        spares_give(pool_for((cuda_device *)base, memory), memory->base, memory->bytes);
    else
        release_from_device(base, memory->base);
}

static cu_address address_of(place where)
{
    return where.allocation ? (uintptr_t)where.allocation->base + where.offset : (uintptr_t)where.host;
}

static bool is_on_host(place where)
{
    return !where.allocation || where.allocation->kind == MEMORY_PINNED;
}

static cu_result copy(cu_stream handle, place to, place from, size_t bytes)
{
    if (!is_on_host(to) || !is_on_host(from))
        return cuda.copy(address_of(to), address_of(from), bytes, handle);
    /* The driver would block here too, and does not promise the stream's order. */
    cu_result result = cuda.wait_for_stream(handle);
    if (result == NV_SUCCESS)
        memmove((void *)(uintptr_t)address_of(to), (const void *)(uintptr_t)address_of(from), bytes);
    return result;
}

bool cuda_copy(stream *base, place to, place from, size_t bytes, fault *why)
{
    const cuda_stream *queue = (cuda_stream *)base;
    cu_result staged;
    return CUDA_CALL(queue->gpu,
                     cuda_stage(queue, to, from, bytes, &staged) ? staged : copy(queue->handle, to, from, bytes),
                     "copy", why);
}

static bool repeats_every(size_t period, const uint8_t *pattern, size_t pattern_bytes)
{
    return pattern_bytes % period == 0 && memcmp(pattern, pattern + period, pattern_bytes - period) == 0;
}

static place moved(place where, size_t bytes)
{
    if (where.allocation)
        where.offset += bytes;
    else
        where.host = (char *)where.host + bytes;
    return where;
}

/* The pattern need not outlive the call. */
static cu_result write_once(cu_stream handle, place to, const uint8_t *pattern, size_t pattern_bytes)
{
    cu_result result = NV_SUCCESS;
    if (is_on_host(to) || pattern_bytes > MAX_QUEUED_PATTERN_BYTES) {
        result = copy(handle, to, (place){.host = (void *)pattern}, pattern_bytes);
        return result == NV_SUCCESS ? cuda.wait_for_stream(handle) : result;
    }
    for (size_t i = 0; i < pattern_bytes && result == NV_SUCCESS; i++)
        result = cuda.fill_8(address_of(to) + i, pattern[i], 1, handle);
    return result;
}

static cu_result fill(cu_stream handle, place to, size_t bytes, const uint8_t *pattern, size_t pattern_bytes)
{
    cu_address start = address_of(to);
    uint32_t word = 0;
    memcpy(&word, pattern, pattern_bytes < sizeof word ? pattern_bytes : sizeof word);
    if (to.allocation && repeats_every(1, pattern, pattern_bytes))
        return cuda.fill_8(start, (uint8_t)word, bytes, handle);
    if (to.allocation && start % 2 == 0 && repeats_every(2, pattern, pattern_bytes))
        return cuda.fill_16(start, (uint16_t)word, bytes / 2, handle);
    if (to.allocation && start % 4 == 0 && repeats_every(4, pattern, pattern_bytes))
        return cuda.fill_32(start, word, bytes / 4, handle);

    /* Each copy doubles what is filled. */
    cu_result result = write_once(handle, to, pattern, pattern_bytes);
    for (size_t done = pattern_bytes; done < bytes && result == NV_SUCCESS; done *= 2)
        result = copy(handle, moved(to, done), to, done < bytes - done ? done : bytes - done);
    return result;
}

bool cuda_fill(stream *base, place to, size_t bytes, const void *pattern, size_t pattern_bytes, fault *why)
{
    const cuda_stream *queue = (cuda_stream *)base;
    return CUDA_CALL(queue->gpu, fill(queue->handle, to, bytes, pattern, pattern_bytes), "fill memory", why);
}
