/* Batches, as CUDA graphs that are captured from a stream. */
#include "lib/cuda/driver.h"
#include <stdlib.h>

typedef struct {
    cu_executable executable;
    pthread_mutex_t lock; /* the driver lets only one thread use it at a time */
} cuda_batch;

/* In the device's context. Relaxed capture leaves other threads free to allocate and to wait meanwhile. */
static bool capture(stream *keeper, bool (*give)(stream *keeper, void *user), void *user, cu_executable *result)
{
    cu_stream handle = ((cuda_stream *)keeper)->handle;
    if (cuda.begin_capture(handle, NV_STREAM_CAPTURE_MODE_RELAXED) != NV_SUCCESS)
        return false;
    bool is_given = give(keeper, user);
    cu_graph graph;
    if (cuda.end_capture(handle, &graph) != NV_SUCCESS)
        return false;
    bool is_made = is_given && cuda.instantiate(result, graph, 0) == NV_SUCCESS;
    cuda.destroy_graph(graph);
    return is_made;
}

batch *cuda_make_batch(device *base, bool (*give)(stream *keeper, void *user), void *user)
{
    fault ignored;
    stream *keeper;
    cuda_batch *made = malloc(sizeof *made);
    bool is_made = made && cuda_create_stream(base, false, &keeper, &ignored);
    if (is_made) {
        *made = (cuda_batch){.lock = PTHREAD_MUTEX_INITIALIZER};
        is_made = cuda_enter((cuda_device *)base, NULL) && cuda_leave(capture(keeper, give, user, &made->executable));
        cuda_destroy_stream(keeper);
    }
    if (is_made)
        return (batch *)made;
    free(made);
    return NULL;
}

bool cuda_run_batch(stream *base, batch *handle, fault *why)
{
    const cuda_stream *queue = (cuda_stream *)base;
    cuda_batch *own = (cuda_batch *)handle;
    pthread_mutex_lock(&own->lock);
    bool is_started = CUDA_CALL(queue->gpu, cuda.launch_graph(own->executable, queue->handle), "launch a graph", why);
    pthread_mutex_unlock(&own->lock);
    return is_started;
}

void cuda_destroy_batch(device *base, batch *handle)
{
    cuda_batch *own = (cuda_batch *)handle;
    (void)CUDA_CALL((cuda_device *)base, cuda.destroy_executable(own->executable), "destroy a graph", NULL);
    free(own);
}
