/* Creating, destroying, awaiting and capturing streams. */
#include "lib/cudart/streams.h"

#include <stdlib.h>

static cuda_stream *add_stream(void)
{
    cuda_stream *s = calloc(1, sizeof *s);
    if (!s || !(s->queue = sy_queue_create(device_info()->id))) {
        free(s);
        return NULL;
    }
    s->next = default_stream.next;
    return default_stream.next = s;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *handle, unsigned flags)
{
    REQUIRE(handle && flags <= cudaStreamNonBlocking, cudaErrorInvalidValue);
    cuda_stream *s;
    TRY(stream_lock(NULL, &s));
    while (s && !(s->is_destroyed && sy_event_done(s->latest)))
        s = s->next;
    if (s || (s = add_stream())) {
        s->is_destroyed = false;
        s->capture = NULL;
        s->flags = flags;
    }
    streams_unlock();
    *handle = s;
    return error_return(s ? cudaSuccess : cudaErrorMemoryAllocation);
}

cudaError_t cudaStreamCreate(cudaStream_t *handle)
{
    return cudaStreamCreateWithFlags(handle, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle)
{
    cuda_stream *s;
    TRY(stream_lock(handle, &s));
    s->is_destroyed = s != &default_stream;
    streams_unlock();
    return error_return(s != &default_stream ? cudaSuccess : cudaErrorInvalidResourceHandle);
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags)
{
    REQUIRE(flags, cudaErrorInvalidValue);
    cuda_stream *s;
    TRY(stream_lock(handle, &s));
    *flags = s->flags;
    streams_unlock();
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle)
{
    sy_event end;
    TRY(stream_find_end(handle, &end));
    return error_return(await_event(end));
}

cudaError_t cudaStreamQuery(cudaStream_t handle)
{
    sy_event end;
    TRY(stream_find_end(handle, &end));
    return error_return(sy_event_done(end) ? await_event(end) : cudaErrorNotReady);
}

/* ---- capture ---- */

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, enum cudaStreamCaptureStatus *status)
{
    REQUIRE(status, cudaErrorInvalidValue);
    cuda_stream *s;
    TRY(stream_lock(handle, &s));
    *status = s->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    streams_unlock();
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, enum cudaStreamCaptureMode mode)
{
    (void)mode;
    REQUIRE(handle && handle != cudaStreamLegacy, cudaErrorStreamCaptureUnsupported);
    cuda_stream *s;
    TRY(stream_lock(handle, &s));
    cudaError_t error = s->capture ? cudaErrorIllegalState : cudaGraphCreate(&s->capture, 0);
    streams_unlock();
    return error_return(error);
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph)
{
    REQUIRE(graph, cudaErrorInvalidValue);
    cuda_stream *s;
    TRY(stream_lock(handle, &s));
    *graph = s->capture;
    for (s = &default_stream; s; s = s->next)
        if (s->capture == *graph)
            s->capture = NULL;
    streams_unlock();
    return error_return(*graph ? cudaSuccess : cudaErrorIllegalState);
}
