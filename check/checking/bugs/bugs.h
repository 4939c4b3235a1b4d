/* What the programs with bugs share. See ../bugs.sh. */
#ifndef BUGS_H
#define BUGS_H

#include <scythe.h>
#include <stdio.h>
#include <stdlib.h>

enum { GROUP = 64, N = 2 * GROUP };
#define GROUPS sy_nd_range(sy_range(N), sy_range(GROUP))

static sy_queue *q;

/* A new buffer of N ints, which count up. */
static inline sy_buffer *numbers(void)
{
    sy_buffer *buffer = sy_buffer_new(int, N);
    int *data = sy_host_acquire(sy_overwrite(buffer));
    for (int i = 0; i < N; i++)
        data[i] = i;
    sy_host_release(data);
    return buffer;
}

static inline int *zeros(size_t count)
{
    int *data = sy_malloc_device(q, count * sizeof *data);
    sy_memset(q, data, 0, count * sizeof *data);
    return data;
}

#define FAILS(kernel, ...)                                                         \
    do {                                                                           \
        if (sy_wait(sy_launch(q, kernel, __VA_ARGS__)) != SY_KERNEL_FAULT) {       \
            fprintf(stderr, "  missed: " __FILE__ ":%d: " #kernel "\n", __LINE__); \
            exit(2);                                                               \
        }                                                                          \
    } while (0)

static void launch_all(void);

int main(void)
{
    q = sy_queue_create(NULL);
    launch_all();
    return sy_queue_destroy(q) != SY_OK;
}

#endif
