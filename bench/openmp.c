/* OpenMP's side: the loops that a CPU programmer would write, with chunks where a GPU strides and private bins where
   it uses atomics. */
#include "bench/fields.h"
#include "bench/side.h"
#include <stdlib.h>
#include <string.h>

static void *buffers[MAX_BUFFERS];

static void triad(const bench_job *job)
{
    const float *restrict a = buffers[0], *restrict b = buffers[1];
    float *restrict out = buffers[2];
#pragma omp parallel for simd
    for (int i = 0; i < job->n; i++)
        out[i] = a[i] + 3.0F * b[i];
}

/* Partial sums, as on the GPU: one float for each thread is too inexact. */
static void dot(const bench_job *job)
{
    const float *restrict a = buffers[0], *restrict b = buffers[1];
    float *restrict partial = buffers[2];
    long n = job->n, parts = (long)job->global[0] / GROUP;
#pragma omp parallel for
    for (long part = 0; part < parts; part++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (long i = n * part / parts; i < n * (part + 1) / parts; i++)
            sum += a[i] * b[i];
        partial[part] = sum;
    }
}

static void sgemm(const bench_job *job)
{
    const float *restrict a = buffers[0], *restrict b = buffers[1];
    float *restrict c = buffers[2];
    long n = job->n;
#pragma omp parallel for collapse(2)
    for (long top = 0; top < n; top += TILE)
        for (long left = 0; left < n; left += TILE) {
            float sums[TILE][TILE] = {{0}};
            for (long t = 0; t < n; t += TILE)
                for (int y = 0; y < TILE; y++)
                    for (int k = 0; k < TILE; k++)
#pragma omp simd
                        for (int x = 0; x < TILE; x++)
                            sums[y][x] += a[(top + y) * n + t + k] * b[(t + k) * n + left + x];
            for (int y = 0; y < TILE; y++)
                memcpy(&c[(top + y) * n + left], sums[y], sizeof sums[y]);
        }
}

static void stencil(const bench_job *job)
{
    long n = job->n;
#pragma omp parallel for
    for (long y = 0; y < n; y++) {
        const float *restrict in = (float *)buffers[0] + y * n;
        float *restrict out = (float *)buffers[1] + y * n;
        if (y == 0 || y == n - 1) {
            memcpy(out, in, n * sizeof *out);
            continue;
        }
        out[0] = in[0];
        out[n - 1] = in[n - 1];
#pragma omp simd
        for (long x = 1; x < n - 1; x++)
            out[x] = 0.2F * (in[x] + in[x - 1] + in[x + 1] + in[x - n] + in[x + n]);
    }
}

static void transpose(const bench_job *job)
{
    const float *restrict in = buffers[0];
    float *restrict out = buffers[1];
    long n = job->n;
#pragma omp parallel for collapse(2)
    for (long top = 0; top < n; top += TILE)
        for (long left = 0; left < n; left += TILE)
            for (int x = 0; x < TILE; x++)
                for (int y = 0; y < TILE; y++)
                    out[(left + x) * n + top + y] = in[(top + y) * n + left + x];
}

static void histogram(const bench_job *job)
{
    const unsigned char *restrict data = buffers[0];
    unsigned *restrict out = buffers[1];
#pragma omp parallel for reduction(+ : out[ : BINS])
    for (int i = 0; i < job->n; i++)
        out[data[i]]++;
}

static void nbody(const bench_job *job)
{
    typedef struct {
        float x, y, z, w;
    } quadruple;
    const quadruple *restrict bodies = buffers[0];
    quadruple *restrict accelerations = buffers[1];
    int n = job->n;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        quadruple p = bodies[i];
        float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
        for (int j = 0; j < n; j++) {
            float dx = bodies[j].x - p.x, dy = bodies[j].y - p.y, dz = bodies[j].z - p.z;
            float inverse = 1.0F / sqrtf(dx * dx + dy * dy + dz * dz + 0.01F);
            float pull = bodies[j].w * inverse * inverse * inverse;
            ax += dx * pull, ay += dy * pull, az += dz * pull;
        }
        accelerations[i] = (quadruple){ax, ay, az, 0};
    }
}

static void blackscholes(const bench_job *job)
{
    const float *restrict spots = buffers[0], *restrict strikes = buffers[1], *restrict years = buffers[2];
    float *restrict out = buffers[3];
    int n = job->n;
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        option_prices prices = price_option(spots[i], strikes[i], years[i]);
        out[i] = prices.call;
        out[n + i] = prices.put;
    }
}

static void mandelbrot(const bench_job *job)
{
    const float *restrict shift = buffers[0];
    int *restrict out = buffers[1], n = job->n;
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            out[y * n + x] = escape_time(shift[0], shift[1], x, y, n);
}

static void spmv(const bench_job *job)
{
    const int *restrict rows = buffers[0], *restrict columns = buffers[1];
    const float *restrict values = buffers[2], *restrict x = buffers[3];
    float *restrict y = buffers[4];
#pragma omp parallel for
    for (int i = 0; i < job->n; i++) {
        float sum = 0;
        for (int k = rows[i]; k < rows[i + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[i] = sum;
    }
}

static void particles(const bench_job *job)
{
    const particle *restrict in = buffers[0];
    particle *restrict out = buffers[1];
    int n = job->n;
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        out[i] = move_particle(in[i]);
}

static void sha256(const bench_job *job)
{
    const unsigned *restrict block = buffers[0];
    unsigned *restrict out = buffers[1];
    int n = job->n;
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        out[i] = sha256_of(block, i);
}

static void convolve(const bench_job *job)
{
    const unsigned char *restrict image = buffers[0];
    const int *restrict weights = buffers[1];
    unsigned char *restrict out = buffers[2];
    int n = job->n;
#pragma omp parallel for
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            out[y * n + x] = convolve_at(image, weights, x, y, n);
}

static void kmeans(const bench_job *job)
{
    const float *restrict points = buffers[0];
    const float *restrict centres = buffers[1];
    int *restrict out = buffers[2];
    int n = job->n;
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        out[i] = nearest_centre(points, centres, i);
}

static void montecarlo(const bench_job *job)
{
    const unsigned long *restrict seeds = buffers[0];
    double *restrict out = buffers[1];
    int n = job->n;
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        out[i] = asian_payoff(seeds[i]);
}

static void alignment(const bench_job *job)
{
    const unsigned char *restrict reads = buffers[0];
    const unsigned char *restrict pattern = buffers[1];
    int *restrict out = buffers[2];
    int n = job->n;
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        out[i] = edit_distance(reads + i * READ_LENGTH, pattern);
}

static void empty(const bench_job *job)
{
    (void)job;
#pragma omp parallel
    __asm__ volatile(""); /* or the compiler drops the region */
}

#define ENTRY(name) {#name, name}
typedef struct {
    const char *name;
    void (*run)(const bench_job *job);
} entry;

static const entry entries[] = {
    ENTRY(triad),    ENTRY(dot),          ENTRY(sgemm),      ENTRY(stencil),   ENTRY(transpose), ENTRY(histogram),
    ENTRY(nbody),    ENTRY(blackscholes), ENTRY(mandelbrot), ENTRY(spmv),      ENTRY(particles), ENTRY(sha256),
    ENTRY(convolve), ENTRY(kmeans),       ENTRY(montecarlo), ENTRY(alignment), ENTRY(empty),
};
static const entry *loaded;

const char *side_open(void)
{
    return "the host";
}

bool side_load(const bench_job *job)
{
    loaded = FIND_NAMED(entries, job->name);
    for (int i = 0; loaded && i < job->buffer_count; i++)
        if (posix_memalign(&buffers[i], 4096, job->bytes[i]))
            side_fail("no memory for %zu bytes", job->bytes[i]);
    return loaded != NULL;
}

void side_upload(const bench_job *job, int buffer)
{
    memcpy(buffers[buffer], job->host[buffer], job->bytes[buffer]);
}

void side_download(const bench_job *job, int buffer)
{
    memcpy(job->host[buffer], buffers[buffer], job->bytes[buffer]);
}

void side_launch(const bench_job *job)
{
    loaded->run(job);
}

void side_wait(void)
{
}

void side_unload(const bench_job *job)
{
    for (int i = 0; i < job->buffer_count; i++)
        free(buffers[i]);
}
