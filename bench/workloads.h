/* The benchmarks' inputs, and what their outputs should be. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "bench/side.h"

typedef struct {
    const char *name;
    const char *kind; /* "kernel" counts in the means; "runtime" has a table of its own; "launch" does nothing */
    /* Sets the shape and fills the buffers, the same in every process. A scale of 1 suits a laptop, and 16 a GPU. */
    void (*prepare)(bench_job *job, double scale);
    /* How far the output is from a reference in double precision. NaN is too far. */
    double (*error)(const bench_job *job);
    double tolerance;
} workload;

/* Each ends with a NULL name. */
extern const workload classic_workloads[], field_workloads[];

#endif
