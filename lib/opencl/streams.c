/* Streams are in-order command queues, and markers are the events of their commands. */
#include "lib/opencl/opencl.h"

#include <stdlib.h>

typedef struct {
    cl_event first; /* of the commands since the marker before, or NULL if there were none */
    cl_event last;
} opencl_marker;

static void release_event(const opencl_device *d, cl_event event)
{
    if (event)
        d->cl.ReleaseEvent(event);
}

bool opencl_create_stream(device *base, bool is_timed, stream **result, fault *why)
{
    opencl_device *d = (opencl_device *)base;
    opencl_stream *s = calloc(1, sizeof *s);
    if (!s)
        return fault_set(why, SY_NO_MEMORY, "no memory for a stream");
    /* Two queues may not write to one cl_mem at once, even to different parts. */
    cl_int code = CL_SUCCESS;
    s->queue = d->model == MODEL_BUFFERS
                   ? d->queue
                   : d->cl.CreateCommandQueue(d->context, d->id, is_timed ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    if (!opencl_check(code, "create a queue", why)) {
        free(s);
        return false;
    }
    s->device = d;
    s->is_timed = is_timed;
    pthread_mutex_lock(&d->lock);
    LIST_INSERT_HEAD(&d->streams, s, link);
    pthread_mutex_unlock(&d->lock);
    *result = (stream *)s;
    return true;
}

void opencl_destroy_stream(stream *handle)
{
    opencl_stream *s = (opencl_stream *)handle;
    opencl_device *d = s->device;
    pthread_mutex_lock(&d->lock);
    LIST_REMOVE(s, link);
    pthread_mutex_unlock(&d->lock);
    release_event(d, s->first);
    release_event(d, s->last);
    if (s->queue != d->queue)
        d->cl.ReleaseCommandQueue(s->queue);
    free(s);
}

void opencl_finish_streams(opencl_device *d)
{
    for (const opencl_stream *s = LIST_FIRST(&d->streams); s; s = LIST_NEXT(s, link))
        d->cl.Finish(s->queue);
}

static bool advance(opencl_stream *s, cl_int code, const cl_event *event, const char *action, fault *why)
{
    if (!opencl_check(code, action, why))
        return false;
    release_event(s->device, s->last);
    s->last = event ? *event : NULL;
    return opencl_check(s->device->cl.Flush(s->queue), action, why);
}

bool opencl_submit(opencl_stream *s, cl_int code, const cl_event *event, const char *action, fault *why)
{
    if (code == CL_SUCCESS && event && !s->first) {
        s->first = *event;
        s->device->cl.RetainEvent(s->first);
    }
    return advance(s, code, event, action, why);
}

bool opencl_mark(stream *handle, marker **result, fault *why)
{
    opencl_stream *s = (opencl_stream *)handle;
    const opencl_driver *cl = &s->device->cl;
    cl_event event;
    if (!s->last && !advance(s, cl->EnqueueMarkerWithWaitList(s->queue, 0, NULL, &event), &event, "mark a queue", why))
        return false;
    opencl_marker *point = malloc(sizeof *point);
    if (!point)
        return fault_set(why, SY_NO_MEMORY, "no memory for a marker");
    *point = (opencl_marker){.first = s->first, .last = s->last};
    cl->RetainEvent(s->last);
    s->first = NULL;
    *result = (marker *)point;
    return true;
}

bool opencl_wait_on_device(stream *handle, marker *point, fault *why)
{
    opencl_stream *s = (opencl_stream *)handle;
    cl_event event;
    cl_int code = s->device->cl.EnqueueBarrierWithWaitList(s->queue, 1, &((opencl_marker *)point)->last, &event);
    return advance(s, code, &event, "order two queues", why);
}

/* CL_COMPLETE is 0, the states before it are positive, and errors are negative. */
static cl_int state_of(const opencl_device *d, const opencl_marker *point)
{
    cl_int state;
    cl_int code = d->cl.GetEventInfo(point->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return code == CL_SUCCESS ? state : code;
}

bool opencl_is_reached(device *base, marker *point)
{
    return state_of((opencl_device *)base, (opencl_marker *)point) <= CL_COMPLETE;
}

bool opencl_wait(device *base, marker *point, fault *why)
{
    const opencl_device *d = (opencl_device *)base;
    cl_int code = d->cl.WaitForEvents(1, &((opencl_marker *)point)->last);
    cl_int state = state_of(d, (opencl_marker *)point);
    if (opencl_check(state < 0 ? state : code, "finish a command", why))
        return true;
    /* After a command has failed, OpenCL promises nothing about its context. */
    why->loses_device = true;
    return false;
}

double opencl_seconds_between(device *base, marker *start, marker *end)
{
    const opencl_driver *cl = &((opencl_device *)base)->cl;
    const opencl_marker *span = (opencl_marker *)end;
    cl_ulong began, ended;
    if (!span->first ||
        cl->GetEventProfilingInfo(span->first, CL_PROFILING_COMMAND_START, sizeof began, &began, NULL) != CL_SUCCESS ||
        cl->GetEventProfilingInfo(span->last, CL_PROFILING_COMMAND_END, sizeof ended, &ended, NULL) != CL_SUCCESS)
        return -1;
    return (double)(cl_long)(start ? ended - began : ended) * 1e-9;
}

void opencl_release_marker(device *base, marker *point)
{
    release_event((opencl_device *)base, ((opencl_marker *)point)->first);
    release_event((opencl_device *)base, ((opencl_marker *)point)->last);
    free(point);
}
