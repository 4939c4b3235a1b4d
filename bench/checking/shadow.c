/* The checker's shadow memory, as a multiple of the data: the growth of the peak resident size, less the data itself.
   `triad` is usual. `worst` writes every element and has several work-items read it, which fills every stamp. */
#include <scythe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { ARRAYS = 3, GROUP = 256 };

SY_KERNEL void triad(float *a, float *b, float *c)
{
    size_t i = sy_global_id(0);
    c[i] = a[i] + 3 * b[i];
}

SY_KERNEL void worst(float *a, float *b, float *c)
{
    size_t i = sy_global_id(0);
    float sum = a[i] + b[i] + c[i] + a[i ^ 32] + b[i ^ 32] + c[i ^ 32];
    sy_barrier();
    a[i] = b[i] = c[i] = sum;
}

static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

static void run(sy_queue *q, void (*kernel)(float *, float *, float *), size_t count)
{
    float *arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        arrays[i] = sy_malloc_device(q, count * sizeof(float));
        sy_memset(q, arrays[i], 0, count * sizeof(float));
    }
    sy_launch(q, kernel, sy_nd_range(sy_range(count), sy_range(GROUP)), arrays[0], arrays[1], arrays[2]);
    if (sy_queue_wait(q) != SY_OK)
        exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: shadow triad|worst MEBI_ELEMENTS\n", stderr);
        return EXIT_FAILURE;
    }
    size_t count = strtoul(argv[2], NULL, 10) << 20;
    sy_queue *q = sy_queue_create("check");
    run(q, strcmp(argv[1], "worst") == 0 ? worst : triad, GROUP);
    double before = peak_bytes(), data = (double)(ARRAYS * count * sizeof(float));
    run(q, strcmp(argv[1], "worst") == 0 ? worst : triad, count);
    printf("%.1f\n", (peak_bytes() - before) / data - 1);
    return sy_queue_destroy(q) != SY_OK;
}
