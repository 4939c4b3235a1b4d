/* What the examples share, so that each can get on with its kernels. */
#ifndef EXAMPLES_EXAMPLE_H
#define EXAMPLES_EXAMPLE_H

#include <err.h>
#include <scythe.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline int number_argument(int argc, char **argv, int position, const char *name, int usual, int most)
{
    if (position >= argc)
        return usual;
    char *end;
    long number = strtol(argv[position], &end, 10);
    if (*end || number < 1 || number > most)
        errx(2, "argument %d is the %s, from 1 to %d, not '%s'", position, name, most, argv[position]);
    return (int)number;
}

static inline void *allocate(size_t count, size_t size)
{
    void *zeros = calloc(count, size);
    if (!zeros)
        errx(1, "no memory for %zu times %zu bytes", count, size);
    return zeros;
}

static inline void give_up(sy_status status, const char *message, void *user)
{
    (void)user;
    fflush(stdout);
    warnx("%s: %s", sy_status_name(status), message);
    _Exit(1); /* this may be one of the runtime's threads */
}

/* From here on any failure ends the program, which therefore need not look at each status. */
static inline sy_queue *open_queue(const char *selector)
{
    sy_set_error_handler(give_up, NULL);
    sy_queue *q = sy_queue_create(selector);
    printf("on %s: %s\n", sy_queue_device(q)->id, sy_queue_device(q)->name);
    return q;
}

static inline double seconds_now(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

/* From 0 up to 1. Kernels call it too. */
static inline float next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(*state >> 40) * 0x1p-24f;
}

/* What main returns. */
static inline int verdict(bool is_right)
{
    puts(is_right ? "right" : "WRONG");
    return !is_right;
}

#endif
