/* The workloads that every GPU course starts with, and those that time the runtime. */
#include "bench/fixtures.h"
#include <math.h>
#include <string.h>

static void prepare_triad(bench_job *job, double scale)
{
    size_t n = shape_line(job, 4 * MEGA * scale);
    add_random(job, n, -1, 1);
    add_random(job, n, -1, 1);
    add_output(job, n);
}

static expected triad_at(const bench_job *job, size_t i)
{
    const float *a = job->host[0], *b = job->host[1];
    return (expected){a[i] + 3.0 * b[i], 1};
}
SAMPLED_ERROR(triad, MANY_SAMPLES)

static void prepare_dot(bench_job *job, double scale)
{
    size_t n = shape_striding(job, 4 * MEGA * scale);
    add_random(job, n, 0, 1);
    add_random(job, n, 0, 1);
    add_output(job, STRIDING_GROUPS);
}

static double dot_error(const bench_job *job)
{
    const float *a = job->host[0], *b = job->host[1];
    double want = 0;
    for (int i = 0; i < job->n; i++)
        want += (double)a[i] * b[i];
    return total_error(job, want);
}

static void prepare_sgemm(bench_job *job, double scale)
{
    size_t count = shape_square(job, 512 * sqrt(scale));
    add_random(job, count, -1, 1);
    add_random(job, count, -1, 1);
    add_output(job, count);
}

static expected sgemm_at(const bench_job *job, size_t i)
{
    const float *a = job->host[0], *b = job->host[1];
    size_t n = job->n;
    expected sum = {0, 1};
    for (size_t k = 0; k < n; k++)
        add_term(&sum, (double)a[i / n * n + k] * b[k * n + i % n]);
    return sum;
}
SAMPLED_ERROR(sgemm, 4096)

static void prepare_image(bench_job *job, double scale)
{
    size_t count = shape_square(job, 2048 * sqrt(scale));
    add_random(job, count, -1, 1);
    add_output(job, count);
}

static expected stencil_at(const bench_job *job, size_t i)
{
    const float *in = job->host[0];
    size_t n = job->n, x = i % n, y = i / n;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        return (expected){in[i], 1};
    return (expected){0.2 * ((double)in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]), 1};
}
SAMPLED_ERROR(stencil, MANY_SAMPLES)

static expected transpose_at(const bench_job *job, size_t i)
{
    const float *in = job->host[0];
    size_t n = job->n;
    return (expected){in[i % n * n + i / n], 1};
}
SAMPLED_ERROR(transpose, MANY_SAMPLES)

static void prepare_histogram(bench_job *job, double scale)
{
    add_random_bytes(job, shape_striding(job, 16 * MEGA * scale), BINS);
    add_zeros(job, BINS);
}

static double histogram_error(const bench_job *job)
{
    const uint8_t *data = job->host[0];
    uint32_t want[BINS] = {0};
    for (int i = 0; i < job->n; i++)
        want[data[i]]++;
    return memcmp(want, output_of(job), sizeof want) != 0;
}

/* A body is a position and a mass. */
static void prepare_nbody(bench_job *job, double scale)
{
    size_t n = shape_line(job, 4096 * scale);
    add_random(job, 4 * n, 0, 1);
    add_output(job, 4 * n);
}

static expected nbody_at(const bench_job *job, size_t i)
{
    const float (*bodies)[4] = job->host[0], *p = bodies[i / 4];
    expected sum = {0, 1};
    for (int k = 0; k < job->n && i % 4 < 3; k++) {
        const float *q = bodies[k];
        double d[3] = {(double)q[0] - p[0], (double)q[1] - p[1], (double)q[2] - p[2]};
        double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.01;
        add_term(&sum, d[i % 4] * q[3] / (square * sqrt(square)));
    }
    return sum;
}
SAMPLED_ERROR(nbody, 512)

/* Spot prices, strikes and years give the calls' prices and then the puts'. */
static void prepare_blackscholes(bench_job *job, double scale)
{
    size_t n = shape_line(job, 2 * MEGA * scale);
    add_random(job, n, 5, 30);
    add_random(job, n, 1, 100);
    add_random(job, n, 0.25F, 10);
    add_output(job, 2 * n);
}

static expected blackscholes_at(const bench_job *job, size_t i)
{
    const float *spots = job->host[0], *strikes = job->host[1], *times = job->host[2];
    size_t option = i % job->n;
    double spot = spots[option], strike = strikes[option], years = times[option];
    double spread = 0.3 * sqrt(years), present = strike * exp(-0.02 * years);
    double d = (log(spot / strike) + 0.065 * years) / spread;
    double call = (spot * erfc(-d * M_SQRT1_2) - present * erfc((spread - d) * M_SQRT1_2)) / 2;
    return (expected){i == option ? call : call - spot + present, spot + strike};
}
SAMPLED_ERROR(blackscholes, MANY_SAMPLES)

static void prepare_mandelbrot(bench_job *job, double scale)
{
    size_t count = shape_square(job, 1024 * sqrt(scale));
    add_random(job, 2, -0.01F, 0.01F);
    add_output(job, count);
}

/* The recurrence is chaotic, so this is the share of pixels that differ. */
static double mandelbrot_error(const bench_job *job)
{
    enum { SAMPLES = 1 << 16 };
    const float *shift = job->host[0];
    const int *output = output_of(job);
    uint64_t state = 0;
    int differing = 0, n = job->n;
    for (int sample = 0; sample < SAMPLES; sample++) {
        int x = (int)(random_bits(&state) % n), y = (int)(random_bits(&state) % n), steps = 0;
        double cr = shift[0] - 2.0 + 3.0 * x / n, ci = shift[1] - 1.5 + 3.0 * y / n;
        for (double zr = 0, zi = 0; steps < MAX_ITERATIONS && zr * zr + zi * zi <= 4; steps++) {
            double next = zr * zr - zi * zi + cr;
            zi = 2 * zr * zi + ci;
            zr = next;
        }
        differing += output[y * n + x] != steps;
    }
    return (double)differing / SAMPLES;
}

/* Compressed rows of 4 to 28 entries, in uniformly random columns. */
static void prepare_spmv(bench_job *job, double scale)
{
    size_t n = shape_line(job, MEGA / 4 * scale);
    uint64_t state = seed_for_next_buffer(job);
    int *rows = add_buffer(job, (n + 1) * sizeof *rows);
    rows[0] = 0;
    for (size_t i = 0; i < n; i++)
        rows[i + 1] = rows[i] + 4 + (int)(random_bits(&state) % 25);
    int *columns = add_buffer(job, rows[n] * sizeof *columns);
    for (int i = 0; i < rows[n]; i++)
        columns[i] = (int)(random_bits(&state) * n >> 32);
    add_random(job, rows[n], -1, 1);
    add_random(job, n, -1, 1);
    add_output(job, n);
}

static expected spmv_at(const bench_job *job, size_t i)
{
    const int *rows = job->host[0], *columns = job->host[1];
    const float *values = job->host[2], *x = job->host[3];
    expected sum = {0, 1};
    for (int k = rows[i]; k < rows[i + 1]; k++)
        add_term(&sum, (double)values[k] * x[columns[k]]);
    return sum;
}
SAMPLED_ERROR(spmv, MANY_SAMPLES / 4)

static void prepare_sum(bench_job *job, double scale)
{
    add_random(job, shape_striding(job, 16 * MEGA * scale), 0, 1);
    add_output(job, 1);
}

static double sum_error(const bench_job *job)
{
    const float *x = job->host[0];
    double want = 0;
    for (int i = 0; i < job->n; i++)
        want += x[i];
    return total_error(job, want);
}

/* The grid is that of one chunk. */
static void prepare_pipeline(bench_job *job, double scale)
{
    job->n = (int)shape_line(job, 4 * MEGA * scale / PIPELINE_CHUNKS);
    job->is_streamed = true;
    add_random(job, (size_t)job->n * PIPELINE_CHUNKS, 1, 2);
    add_output(job, (size_t)job->n * PIPELINE_CHUNKS);
}

static expected pipeline_at(const bench_job *job, size_t i)
{
    const float *in = job->host[0];
    double sum = in[i] * (1 - pow(0.999F, PIPELINE_STEPS)) / (1 - (double)0.999F);
    return (expected){sum, sum};
}
SAMPLED_ERROR(pipeline, MANY_SAMPLES)

static void prepare_copy(bench_job *job, double scale)
{
    size_t n = shape_line(job, 4 * MEGA * scale);
    add_random(job, n, -1, 1);
    add_output(job, n);
}

static expected copy_at(const bench_job *job, size_t i)
{
    return (expected){((const float *)job->host[0])[i], 1};
}
SAMPLED_ERROR(copy, MANY_SAMPLES)

static void prepare_empty(bench_job *job, double scale)
{
    (void)scale;
    job->global[0] = job->global[1] = job->group[0] = job->group[1] = job->n = 1;
    add_zeros(job, 1);
}

static double empty_error(const bench_job *job)
{
    return *(const int *)output_of(job) != 0;
}

const workload classic_workloads[] = {
    {"triad", "kernel", prepare_triad, triad_error, 5e-5},
    {"dot", "kernel", prepare_dot, dot_error, 1e-4},
    {"sgemm", "kernel", prepare_sgemm, sgemm_error, 5e-5},
    {"stencil", "kernel", prepare_image, stencil_error, 5e-5},
    {"transpose", "kernel", prepare_image, transpose_error, 0},
    {"histogram", "kernel", prepare_histogram, histogram_error, 0},
    {"nbody", "kernel", prepare_nbody, nbody_error, 5e-5},
    {"blackscholes", "kernel", prepare_blackscholes, blackscholes_error, 5e-5},
    {"mandelbrot", "kernel", prepare_mandelbrot, mandelbrot_error, 5e-3},
    {"spmv", "kernel", prepare_spmv, spmv_error, 5e-5},
    {"sum", "runtime", prepare_sum, sum_error, 1e-4},
    {"pipeline", "runtime", prepare_pipeline, pipeline_error, 1e-4},
    {"copy", "yardstick", prepare_copy, copy_error, 0},
    {"empty", "launch", prepare_empty, empty_error, 0},
    {0},
};
