/* The main program of each side. It prints a line for each measure: its name, a tab, and its microseconds.
   With an argument it only gets one result, so that the whole process can be timed. */
#include "bench/overheads/side.h"
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 5, LAUNCHES = 10000, GRAPH_LAUNCHES = 100, TRIPS = 500, TEMPORARIES = 100, MIB = 1 << 20 };

static int launched;
static char *source, *target;
static void *on_device;
static size_t copy_bytes;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s\n", what);
    exit(EXIT_FAILURE);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void check_counter(int more)
{
    launched += more;
    require(side_read_counter() == launched, "the counter is wrong");
}

static void chain(void)
{
    for (int i = 0; i < LAUNCHES; i++)
        side_launch();
    check_counter(LAUNCHES);
}

static void replays(void)
{
    for (int i = 0; i < LAUNCHES / GRAPH_LAUNCHES; i++)
        side_replay();
    check_counter(LAUNCHES);
}

static void trips(void)
{
    for (int i = 0; i < TRIPS; i++) {
        side_launch();
        check_counter(1);
    }
}

static void temporaries(void)
{
    for (int i = 0; i < TEMPORARIES; i++) {
        void *memory = side_allocate(16 * MIB);
        side_launch();
        side_free(memory);
    }
    check_counter(TEMPORARIES);
}

static void upload(void)
{
    side_copy(on_device, source, copy_bytes);
}

static void download(void)
{
    side_copy(target, on_device, copy_bytes);
}

static void report(const char *name, void (*measure)(void), int repeats, int rounds)
{
    double least = INFINITY;
    for (int round = 0; round < rounds; round++) {
        double start = now();
        measure();
        least = fmin(least, now() - start);
    }
    printf("%s\t%g\n", name, least / repeats * 1e6);
}

static void report_copies(const char *which, size_t mebibytes, int rounds)
{
    char name[64];
    copy_bytes = mebibytes * MIB;
    for (size_t i = 0; i < copy_bytes; i += 509)
        source[i] = (char)(i / 509 + mebibytes + rounds);
    snprintf(name, sizeof name, "%s of %zu MiB to the device", which, mebibytes);
    report(name, upload, 1, rounds);
    snprintf(name, sizeof name, "%s of %zu MiB from the device", which, mebibytes);
    report(name, download, 1, rounds);
    require(memcmp(source, target, copy_bytes) == 0, "a copy is wrong");
}

int main(int argc, char **argv)
{
    (void)argv;
    side_open();
    side_launch();
    check_counter(1);
    if (argc > 1)
        return EXIT_SUCCESS;

    report("dependent launch", chain, LAUNCHES, ROUNDS);
    side_record(GRAPH_LAUNCHES);
    report("dependent launch, replayed from a graph", replays, LAUNCHES, ROUNDS);
    report("launch, and read its result", trips, TRIPS, ROUNDS);
    report("allocate 16 MiB, launch, free", temporaries, TEMPORARIES, ROUNDS);

    enum { MOST = 256 };
    source = malloc(MOST * MIB);
    target = malloc(MOST * MIB);
    require(source && target, "the host is out of memory");
    memset(source, 1, MOST * MIB);
    memset(target, 2, MOST * MIB);
    on_device = side_allocate(MOST * MIB);
    report_copies("first copy", MOST, 1);
    for (size_t mebibytes = MOST; mebibytes > 0; mebibytes /= 4)
        report_copies("copy", mebibytes, ROUNDS);
    return EXIT_SUCCESS;
}
