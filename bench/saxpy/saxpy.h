/* The input and the check that the small programs share. */
#ifndef BENCH_SAXPY_H
#define BENCH_SAXPY_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COUNT = 1024 };

static inline void make_input(float *x, float *y)
{
    for (int i = 0; i < COUNT; i++)
        x[i] = (float)i, y[i] = 1;
}

/* If the result is right, prints the microseconds since 1970 and the peak of resident memory in KiB. getrusage would
   count the memory that the process had before its exec. */
static inline int report_result(const float *y)
{
    for (int i = 0; i < COUNT; i++)
        if (y[i] != (float)(3 * i + 1))
            return EXIT_FAILURE;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return EXIT_FAILURE;
    long peak = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            peak = strtol(line + 6, NULL, 10);
    printf("%ld %ld\n", now.tv_sec * 1000000 + now.tv_nsec / 1000, peak);
    return fclose(status);
}

#endif
