/* Workers take the oldest job that has items left. They claim ever smaller runs of it, so that uneven items balance. */
#include "lib/cpu/pool.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SPINS = 100,                    /* each a call of the scheduler: some tens of microseconds in all */
    SHARES_PER_THREAD = 8,          /* a claim takes one share of what is left */
    KEPT_WORKSPACE_BYTES = 4 << 20, /* a larger one is freed after its job */
    CACHE_LINE = 64,
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    job *jobs; /* oldest first */
    atomic_bool has_jobs;
    unsigned max_threads, threads, spinning, sleeping;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER, .max_threads = 1};

/* Stands for a failure that there was no memory to describe. */
static const fault no_memory = {.status = SY_NO_MEMORY, .message = "out of memory while a command ran"};

void workspace_release(workspace *memory)
{
    free(memory->start);
    *memory = (workspace){0};
}

void *workspace_reserve(workspace *memory, size_t bytes)
{
    if (bytes > memory->bytes) {
        workspace_release(memory);
        memory->start = aligned_alloc(CACHE_LINE, ir_align_up(bytes, CACHE_LINE));
        memory->bytes = memory->start ? bytes : 0;
    }
    return memory->start;
}

bool job_claim(job *task, uint64_t *first, uint64_t *end)
{
    *first = atomic_load_explicit(&task->next_item, memory_order_relaxed);
    do {
        if (*first >= task->item_count)
            return false;
        *end = *first + (task->item_count - *first - 1) / task->shares + 1;
    } while (!atomic_compare_exchange_weak(&task->next_item, first, *end));
    return true;
}

void job_free_failure(fault *failure)
{
    if (failure != &no_memory)
        free(failure);
}

void job_fail(job *task, sy_status status, const char *format, ...)
{
    fault *failure = calloc(1, sizeof *failure), *none = NULL;
    if (failure) {
        va_list arguments;
        va_start(arguments, format);
        failure->status = status;
        vsnprintf(failure->message, sizeof failure->message, format, arguments);
        va_end(arguments);
    }
    if (!atomic_compare_exchange_strong(&task->failure, &none, failure ? failure : (fault *)&no_memory))
        free(failure);
    task->next_item = task->item_count;
}

bool spin_until(const atomic_bool *flag)
{
    for (unsigned spin = 0; spin < SPINS && !*flag; spin++)
        sched_yield();
    return *flag;
}

static void work_on(job *task, workspace *memory)
{
    task->work(task, memory);
    if (memory->bytes > KEPT_WORKSPACE_BYTES)
        workspace_release(memory);
}

void pool_run_here(job *task, workspace *memory)
{
    fenv_t environment;
    int error = errno;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    task->shares = 1;
    work_on(task, memory);
    fesetenv(&environment);
    errno = error;
}

/* The next two are called with the lock held. */

static job *await_job(void)
{
    while (!pool.jobs) {
        pool.spinning++;
        pthread_mutex_unlock(&pool.lock);
        bool is_lucky = spin_until(&pool.has_jobs);
        pthread_mutex_lock(&pool.lock);
        pool.spinning--;
        if (is_lucky || pool.jobs)
            continue;
        pool.sleeping++;
        pthread_cond_wait(&pool.has_work, &pool.lock);
        pool.sleeping--;
    }
    return pool.jobs;
}

static void withdraw(const job *old)
{
    if (pool.jobs == old)
        pool.jobs = old->next;
    pool.has_jobs = pool.jobs != NULL;
}

static void *serve(void *unused)
{
    workspace memory = {0};
    fesetenv(FE_DFL_ENV);
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        job *task = await_job();
        if (++task->workers >= task->item_count)
            withdraw(task);
        pthread_mutex_unlock(&pool.lock);
        work_on(task, &memory);
        pthread_mutex_lock(&pool.lock);
        withdraw(task);
        if (--task->workers == 0) {
            pthread_mutex_unlock(&pool.lock);
            task->finish(task);
            pthread_mutex_lock(&pool.lock);
        }
    }
    return unused;
}

/* A worker takes none of the program's signals but those that it causes itself. */
static bool start_worker(void)
{
    static const int own_faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(own_faults); i++)
        sigdelset(&blocked, own_faults[i]);

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    bool has_started = pthread_attr_setsigmask_np(&attributes, &blocked) == 0 &&
                       pthread_create(&thread, &attributes, serve, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void find_workers(uint64_t wanted)
{
    uint64_t found = pool.spinning;
    for (unsigned woken = 0; found < wanted && woken < pool.sleeping; woken++, found++)
        pthread_cond_signal(&pool.has_work);
    for (; found < wanted && pool.threads < pool.max_threads && start_worker(); found++)
        pool.threads++;
}

bool pool_submit(job *new_job)
{
    pthread_mutex_lock(&pool.lock);
    /* Idle workers may be on their way to the jobs that are there already. */
    uint64_t wanted = new_job->item_count;
    job **end = &pool.jobs;
    for (; *end; end = &(*end)->next)
        wanted = pool.max_threads;
    find_workers(wanted);
    bool has_workers = pool.threads != 0;
    if (has_workers) {
        new_job->shares = pool.max_threads * SHARES_PER_THREAD;
        *end = new_job;
        pool.has_jobs = true;
    }
    pthread_mutex_unlock(&pool.lock);
    return has_workers;
}

void pool_set_threads(unsigned threads)
{
    pthread_mutex_lock(&pool.lock);
    pool.max_threads = threads;
    pthread_mutex_unlock(&pool.lock);
}

void pool_forget(void)
{
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.has_work, NULL);
    pool.jobs = NULL;
    pool.has_jobs = false;
    pool.threads = pool.spinning = pool.sleeping = 0;
}
