/* Workloads from other fields. Most are judged by their own formula, as the host's compiler builds it. */
#include "bench/fields.h"
#include "bench/fixtures.h"
#include <stdlib.h>
#include <string.h>

enum { PARTICLE_FLOATS = sizeof(particle) / sizeof(float), FEW_SAMPLES = 1 << 12 };

#define EXACT_ERROR(name, count, samples)                         \
    static double name##_error(const bench_job *job)              \
    {                                                             \
        return share_wrong(job, count, samples, name##_is_right); \
    }

static void prepare_particles(bench_job *job, double scale)
{
    size_t n = shape_line(job, MEGA / 2 * scale);
    add_random(job, n * PARTICLE_FLOATS, -1, 1);
    add_output(job, n * PARTICLE_FLOATS);
}

static expected particles_at(const bench_job *job, size_t i)
{
    particle moved = move_particle(((const particle *)job->host[0])[i / PARTICLE_FLOATS]);
    float members[PARTICLE_FLOATS];
    memcpy(members, &moved, sizeof moved);
    return (expected){members[i % PARTICLE_FLOATS], 1};
}
SAMPLED_ERROR(particles, MANY_SAMPLES)

static void prepare_sha256(bench_job *job, double scale)
{
    size_t n = shape_line(job, MEGA / 8 * scale);
    add_random_bytes(job, 64, 256);
    add_output(job, n);
}

static bool sha256_is_right(const bench_job *job, size_t i)
{
    return ((const unsigned *)output_of(job))[i] == sha256_of(job->host[0], i);
}
EXACT_ERROR(sha256, job->n, FEW_SAMPLES)

static void prepare_convolve(bench_job *job, double scale)
{
    enum { TAPS = (2 * RADIUS + 1) * (2 * RADIUS + 1) };
    size_t count = shape_square(job, 1024 * sqrt(scale));
    add_random_bytes(job, count, 256);
    uint64_t state = seed_for_next_buffer(job);
    int *weights = add_buffer(job, TAPS * sizeof *weights);
    for (int i = 0; i < TAPS; i++)
        weights[i] = (int)(random_bits(&state) % 81) - 30;
    add_output(job, count / 4);
}

static bool convolve_is_right(const bench_job *job, size_t i)
{
    int x = (int)(i % job->n), y = (int)(i / job->n);
    return ((const uint8_t *)output_of(job))[i] == convolve_at(job->host[0], job->host[1], x, y, job->n);
}
EXACT_ERROR(convolve, job->bytes[0], MANY_SAMPLES)

static void prepare_kmeans(bench_job *job, double scale)
{
    size_t n = shape_line(job, MEGA / 4 * scale);
    add_random(job, n * FEATURES, 0, 1);
    add_random(job, (size_t)CLUSTERS * FEATURES, 0, 1);
    add_output(job, n);
}

static double distance_to_centre(const bench_job *job, size_t i, size_t centre)
{
    const float *points = job->host[0], *centres = job->host[1];
    double sum = 0;
    for (int f = 0; f < FEATURES; f++)
        sum += pow((double)points[i * FEATURES + f] - centres[centre * FEATURES + f], 2);
    return sum;
}

/* Rounding may break a near tie either way. */
static bool kmeans_is_right(const bench_job *job, size_t i)
{
    unsigned chosen = ((const unsigned *)output_of(job))[i];
    int nearest = nearest_centre(job->host[0], job->host[1], (int)i);
    return chosen < CLUSTERS && distance_to_centre(job, i, chosen) <= distance_to_centre(job, i, nearest) * 1.00001;
}
EXACT_ERROR(kmeans, job->n, MANY_SAMPLES / 4)

static void prepare_bitonic(bench_job *job, double scale)
{
    size_t n = shape_line(job, MEGA / 4 * scale);
    add_random_bytes(job, n * sizeof(unsigned), 256);
    add_output(job, n);
}

static int by_key(const void *a, const void *b)
{
    unsigned x = *(const unsigned *)a, y = *(const unsigned *)b;
    return (x > y) - (x < y);
}

static bool bitonic_is_right(const bench_job *job, size_t group)
{
    unsigned keys[GROUP];
    memcpy(keys, (const unsigned *)job->host[0] + group * GROUP, sizeof keys);
    qsort(keys, GROUP, sizeof *keys, by_key);
    return memcmp(keys, (const unsigned *)output_of(job) + group * GROUP, sizeof keys) == 0;
}
EXACT_ERROR(bitonic, job->n / GROUP, FEW_SAMPLES / 4)

static void prepare_montecarlo(bench_job *job, double scale)
{
    size_t n = shape_line(job, MEGA / 32 * scale);
    add_random_bytes(job, n * sizeof(unsigned long), 256);
    add_output(job, 2 * n);
}

static bool montecarlo_is_right(const bench_job *job, size_t i)
{
    return fabs(((const double *)output_of(job))[i] - asian_payoff(((const unsigned long *)job->host[0])[i])) < 1e-10;
}
EXACT_ERROR(montecarlo, job->n, FEW_SAMPLES)

/* Reads of four letters, and one pattern. */
static void prepare_alignment(bench_job *job, double scale)
{
    size_t n = shape_line(job, MEGA / 32 * scale);
    add_random_bytes(job, n * READ_LENGTH, 4);
    add_random_bytes(job, READ_LENGTH, 4);
    add_output(job, n);
}

static bool alignment_is_right(const bench_job *job, size_t i)
{
    const uint8_t *reads = job->host[0];
    return ((const int *)output_of(job))[i] == edit_distance(reads + i * READ_LENGTH, job->host[1]);
}
EXACT_ERROR(alignment, job->n, FEW_SAMPLES)

const workload field_workloads[] = {
    {"particles", "kernel", prepare_particles, particles_error, 1e-5},
    {"sha256", "kernel", prepare_sha256, sha256_error, 0},
    {"convolve", "kernel", prepare_convolve, convolve_error, 0},
    {"kmeans", "kernel", prepare_kmeans, kmeans_error, 0},
    {"bitonic", "kernel", prepare_bitonic, bitonic_error, 0},
    {"montecarlo", "kernel", prepare_montecarlo, montecarlo_error, 0},
    {"alignment", "kernel", prepare_alignment, alignment_error, 0},
    {0},
};
