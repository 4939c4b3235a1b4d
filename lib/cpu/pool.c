/* Workers take the oldest job that has a free seat. A job has no more seats than there are cores, so a thread that
   waits for it works in a worker's place, and not against it. */
#include "lib/cpu/pool.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#define SPIN_SECONDS 200e-6 /* a few times what it costs to sleep and be woken */
enum { PAUSES_BETWEEN_YIELDS = 32 };

/* All the workers want the lock at once, each for a moment, so it spins before it sleeps. */
#define EMPTY_POOL .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .has_work = PTHREAD_COND_INITIALIZER

static struct pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    job *jobs; /* those on offer, oldest first */
    unsigned max_threads, threads, spinning, sleeping;
    _Alignas(CACHE_LINE) atomic_bool has_jobs;
} pool = {EMPTY_POOL, .max_threads = 1};

double cpu_seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void pause_briefly(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

bool spin_until(const atomic_bool *flag)
{
    for (double end = cpu_seconds_now() + SPIN_SECONDS; !*flag && cpu_seconds_now() < end;) {
        sched_yield();
        for (unsigned i = 0; i < PAUSES_BETWEEN_YIELDS && !*flag; i++)
            pause_briefly();
    }
    return *flag;
}

/* The program's own thread keeps its errno and its floating-point environment. */
static void work_as_guest(job *task, unsigned part, workspace *memory)
{
    fenv_t environment;
    int error = errno;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    job_work(task, part, memory);
    fesetenv(&environment);
    errno = error;
}

void pool_run_here(job *task, workspace *memory)
{
    job_part whole;
    job_divide(task, &whole, 1);
    work_as_guest(task, 0, memory);
    task->parts = NULL;
}

/* ---- with the lock held ---- */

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

static void withdraw(job *task)
{
    if (!task->is_offered)
        return;
    job **link = &pool.jobs;
    while (*link != task)
        link = &(*link)->next;
    *link = task->next;
    task->is_offered = false;
    pool.has_jobs = pool.jobs != NULL;
}

/* Returns the part to begin with: the one that this thread had in its last job, if it is free. */
static unsigned take_seat(job *task)
{
    static _Thread_local unsigned last_part;
    if (++task->workers == task->seats)
        withdraw(task);
    if (task->part_count == 1)
        return 0;
    last_part %= task->part_count;
    while (task->parts[last_part].is_taken)
        last_part = (last_part + 1) % task->part_count;
    task->parts[last_part].is_taken = true;
    return last_part;
}

static void leave_seat(job *task)
{
    withdraw(task);
    if (--task->workers)
        return;
    pthread_mutex_unlock(&pool.lock);
    free(task->parts);
    task->finish(task);
    pthread_mutex_lock(&pool.lock);
}

static void *serve(void *unused)
{
    workspace memory = {0};
    fesetenv(FE_DFL_ENV);
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        job *task = await_job();
        unsigned part = take_seat(task);
        pthread_mutex_unlock(&pool.lock);
        job_work(task, part, &memory);
        pthread_mutex_lock(&pool.lock);
        leave_seat(task);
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

static void find_workers(unsigned wanted)
{
    unsigned found = pool.spinning;
    if (found + pool.sleeping <= wanted) {
        pthread_cond_broadcast(&pool.has_work);
        found += pool.sleeping;
    } else {
        for (; found < wanted; found++)
            pthread_cond_signal(&pool.has_work);
    }
    for (; found < wanted && pool.threads < pool.max_threads && start_worker(); found++)
        pool.threads++;
}

static bool offer(job *task)
{
    task->seats = task->item_count < pool.max_threads ? task->item_count : pool.max_threads;
    /* Idle workers may be on their way to the jobs that are there already. */
    find_workers(pool.jobs ? pool.max_threads : task->seats);
    job_part *parts = pool.threads ? aligned_alloc(CACHE_LINE, task->seats * sizeof *parts) : NULL;
    if (!parts)
        return false;
    job_divide(task, parts, task->seats);
    job **end = &pool.jobs;
    while (*end)
        end = &(*end)->next;
    *end = task;
    task->is_offered = pool.has_jobs = true;
    return true;
}

/* ---- without it ---- */

bool pool_submit(job *task)
{
    pthread_mutex_lock(&pool.lock);
    bool is_offered = offer(task);
    pthread_mutex_unlock(&pool.lock);
    return is_offered;
}

bool pool_help(job *task, workspace *memory, pthread_mutex_t *held)
{
    pthread_mutex_lock(&pool.lock);
    if (!task->is_offered || task->has_guest) {
        pthread_mutex_unlock(&pool.lock);
        return false;
    }
    task->has_guest = true;
    unsigned part = take_seat(task);
    pthread_mutex_unlock(&pool.lock);
    pthread_mutex_unlock(held);
    work_as_guest(task, part, memory);
    pthread_mutex_lock(&pool.lock);
    leave_seat(task);
    pthread_mutex_unlock(&pool.lock);
    pthread_mutex_lock(held);
    return true;
}

void pool_set_threads(unsigned threads)
{
    pthread_mutex_lock(&pool.lock);
    pool.max_threads = threads;
    pthread_mutex_unlock(&pool.lock);
}

void pool_forget(void)
{
    pool = (struct pool){EMPTY_POOL, .max_threads = pool.max_threads};
}
