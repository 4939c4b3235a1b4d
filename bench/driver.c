/* The main program of each side. It prints its device's name, then answers each command on its input with a line:

     list              each benchmark, as NAME:KIND
     load NAME SCALE   "ready" once the data is on the device, or "absent"
     once              the seconds for one launch and its wait
     least             the least of several such
     median            the median of many
     chain             the seconds for each of many launches, with one wait at the end
     check             launches on fresh output, and unloads; "right" or "wrong", and the error

   So sides prepare at the same time but are timed in turn. By hand: echo load sgemm 1 once least check | ./scythe */
#include "bench/workloads.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { EXIT_ABSENT = 77, MAX_SCALE = 64 };

static const workload *const workload_sets[] = {classic_workloads, field_workloads, NULL};
static const workload *loaded;
static bench_job job;

void side_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

const void *find_named(const void *entries, size_t count, size_t size, const char *wanted)
{
    for (const char *entry = entries; count--; entry += size)
        if (strcmp(*(const char *const *)entry, wanted) == 0)
            return entry;
    return NULL;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_launches(int count)
{
    double start = now();
    for (int i = 0; i < count; i++)
        side_launch(&job);
    side_wait();
    return (now() - start) / count;
}

static void list(void)
{
    for (const workload *const *set = workload_sets; *set; set++)
        for (const workload *w = *set; w->name; w++)
            printf("%s:%s ", w->name, w->kind);
}

static const workload *find_workload(const char *name)
{
    for (const workload *const *set = workload_sets; *set; set++)
        for (const workload *w = *set; w->name; w++)
            if (strcmp(w->name, name) == 0)
                return w;
    side_fail("there is no benchmark '%s'", name);
}

static void forget_job(void)
{
    for (int i = 0; i < job.buffer_count; i++)
        free(job.host[i]);
    loaded = NULL;
}

static void load(void)
{
    char name[64], number[64];
    double scale = scanf("%63s %63s", name, number) == 2 ? strtod(number, NULL) : 0;
    if (!(scale > 0 && scale <= MAX_SCALE))
        side_fail("load needs a name and a scale above 0, up to %d", MAX_SCALE);
    loaded = find_workload(name);
    job = (bench_job){.name = loaded->name};
    loaded->prepare(&job, scale);
    if (!side_load(&job)) {
        forget_job();
        printf("absent");
        return;
    }
    for (int i = 0; i < job.buffer_count; i++)
        side_upload(&job, i);
    printf("ready");
}

static void once(void)
{
    printf("%g", time_launches(1));
}

static void least(void)
{
    double best = INFINITY, start = now();
    for (int i = 0; i < 20 && (i < 2 || now() - start < 0.1); i++)
        best = fmin(best, time_launches(1));
    printf("%g", best);
}

static int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void median(void)
{
    enum { TRIPS = 1000 };
    double times[TRIPS];
    for (int i = 0; i < TRIPS; i++)
        times[i] = time_launches(1);
    qsort(times, TRIPS, sizeof *times, by_value);
    printf("%g", times[TRIPS / 2]);
}

static void chain(void)
{
    printf("%g", time_launches(10000));
}

/* The host's copy of the output is still as it was prepared. */
static void check(void)
{
    side_upload(&job, job.buffer_count - 1);
    time_launches(1);
    side_download(&job, job.buffer_count - 1);
    side_unload(&job);
    double error = loaded->error(&job);
    printf("%s %.1e", error <= loaded->tolerance ? "right" : "wrong", error);
    forget_job();
}

static const struct command {
    const char *name;
    void (*run)(void);
    bool needs_job;
} commands[] = {
    {"list", list, false},    {"load", load, false},  {"once", once, true},   {"least", least, true},
    {"median", median, true}, {"chain", chain, true}, {"check", check, true},
};

int main(void)
{
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    const char *device = side_open();
    if (!device)
        return EXIT_ABSENT;
    puts(device);
    for (char word[64]; scanf("%63s", word) == 1; putchar('\n')) {
        const struct command *command = FIND_NAMED(commands, word);
        if (!command || command->needs_job != (loaded != NULL))
            side_fail("'%s' is no command here", word);
        command->run();
    }
    return EXIT_SUCCESS;
}
