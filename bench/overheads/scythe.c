/* Scythe's side, on the device that SCYTHE_DEVICE chooses. */
#include "bench/overheads/side.h"
#include <scythe.h>
#include <stdio.h>
#include <stdlib.h>

static sy_queue *queue;
static sy_buffer *counter;
static sy_graph *graph;

SY_KERNEL static void increment(int *value)
{
    ++*value;
}

static void fail(sy_status status, const char *message, void *user)
{
    (void)user;
    fprintf(stderr, "%s: %s\n", sy_status_name(status), message);
    exit(EXIT_FAILURE);
}

void side_open(void)
{
    static int zero;
    sy_set_error_handler(fail, NULL);
    queue = sy_queue_create(NULL);
    counter = sy_buffer_wrap(&zero, 1);
}

void side_launch(void)
{
    sy_launch(queue, increment, sy_range(1), sy_read_write(counter));
}

int side_read_counter(void)
{
    const int *data = sy_host_acquire(sy_read(counter));
    int value = *data;
    sy_host_release(data);
    return value;
}

void side_record(int launches)
{
    sy_graph_begin(queue);
    for (int i = 0; i < launches; i++)
        side_launch();
    graph = sy_graph_end(queue);
}

void side_replay(void)
{
    sy_graph_launch(queue, graph);
}

void *side_allocate(size_t bytes)
{
    return sy_malloc_device(queue, bytes);
}

void side_free(void *memory)
{
    sy_free(queue, memory);
}

void side_copy(void *to, const void *from, size_t bytes)
{
    sy_wait(sy_memcpy(queue, to, from, bytes));
}
