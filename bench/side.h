/* What the driver asks of one side of a comparison: Scythe, CUDA, OpenCL or OpenMP. A side that cannot go on calls
   side_fail. It holds one job at a time. */
#ifndef BENCH_SIDE_H
#define BENCH_SIDE_H

#include "bench/shapes.h"
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_BUFFERS = 8 };

/* A kernel takes the buffers, of which only the last is written, and then `n`. */
typedef struct {
    const char *name;
    int n;
    int buffer_count;
    void *host[MAX_BUFFERS];
    size_t bytes[MAX_BUFFERS];
    size_t global[2], group[2];
    bool is_streamed; /* the buffers are pinned host memory, and a launch includes the transfers */
} bench_job;

/* Returns the device's name, or NULL after saying on stderr why there is none. */
const char *side_open(void);
/* Allocates the buffers. False if the side has no such kernel. */
bool side_load(const bench_job *job);
/* These two finish before they return. */
void side_upload(const bench_job *job, int buffer);
void side_download(const bench_job *job, int buffer);
/* It follows earlier launches, and need not block. */
void side_launch(const bench_job *job);
void side_wait(void);
void side_unload(const bench_job *job);

__attribute__((noreturn, format(printf, 1, 2))) void side_fail(const char *format, ...);

/* The entry of an array whose `name` is `wanted`, or NULL. The name must be the first member. */
const void *find_named(const void *entries, size_t count, size_t size, const char *wanted);
#define FIND_NAMED(array, wanted) \
    ((__typeof__(&(array)[0]))find_named(array, sizeof(array) / sizeof *(array), sizeof *(array), wanted))

#ifdef __cplusplus
}
#endif

#endif
