/* The process's one pool of worker threads, which share out the items of jobs. It knows nothing of what they are. */
#ifndef CPU_POOL_H
#define CPU_POOL_H

#include "lib/fault.h"

#include <stdatomic.h>

/* Memory that a thread keeps from job to job. All zero is empty. */
typedef struct {
    void *start;
    size_t bytes;
} workspace;

/* 64-byte aligned, with any contents; NULL if there is no memory. It replaces what an earlier call gave. */
void *workspace_reserve(workspace *memory, size_t bytes);
void workspace_release(workspace *memory);

typedef struct job job;

/* Its owner sets the first three fields, and zeroes the rest. */
struct job {
    uint64_t item_count;
    /* Called on any number of threads, in the default floating-point environment. Works until job_claim gives no more.
     */
    void (*work)(job *task, workspace *memory);
    /* Called once, after all the work. The pool does not touch the job again. */
    void (*finish)(job *task);

    _Atomic uint64_t next_item;
    _Atomic(fault *) failure; /* the first, for the owner to take */
    unsigned workers, shares;
    job *next;
};

/* Items are given in order, so one may wait for any earlier one. */
bool job_claim(job *task, uint64_t *first, uint64_t *end);
/* Keeps the first failure, and gives no more items. */
void job_fail(job *task, sy_status status, const char *format, ...) PRINTF_LIKE(3);
/* Frees a job's failure, or does nothing with NULL. */
void job_free_failure(fault *failure);

/* Sets the most workers that there will be; they start when they are first needed. */
void pool_set_threads(unsigned threads);
/* Returns false, and leaves the job alone, if there is no worker and none can be started. */
bool pool_submit(job *task);
/* Does all the job's work on this thread, but does not finish it. */
void pool_run_here(job *task, workspace *memory);
/* For the child of a fork: forgets the workers and their jobs. */
void pool_forget(void);

/* Spins for a short while, until the flag is set; false if it is not by then. */
bool spin_until(const atomic_bool *flag);

#endif
