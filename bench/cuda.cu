// CUDA's side: the kernels, line for line as in scythe.c, and then the host code.
#include "bench/fields.h"
#include "bench/side.h"
#include <cstdio>
#include <cub/device/device_reduce.cuh>

#define GLOBAL_X int(blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y int(blockIdx.y * blockDim.y + threadIdx.y)
#define GLOBAL_WIDTH (gridDim.x * blockDim.x)
#define restrict __restrict__

__global__ void triad(const float *restrict a, const float *restrict b, float *restrict out, int n)
{
    int i = GLOBAL_X;
    if (i < n)
        out[i] = a[i] + 3.0F * b[i];
}

__global__ void dot(const float *restrict a, const float *restrict b, float *restrict partial, int n)
{
    __shared__ float sums[GROUP];
    int lane = threadIdx.x;
    float sum = 0;
    for (int i = GLOBAL_X; i < n; i += GLOBAL_WIDTH)
        sum += a[i] * b[i];
    sums[lane] = sum;
    for (int step = GROUP / 2; step > 0; step /= 2) {
        __syncthreads();
        if (lane < step)
            sums[lane] += sums[lane + step];
    }
    if (lane == 0)
        partial[blockIdx.x] = sums[0];
}

__global__ void sgemm(const float *restrict a, const float *restrict b, float *restrict c, int n)
{
    __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int column = threadIdx.x, row = threadIdx.y, x = GLOBAL_X, y = GLOBAL_Y;
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        tile_a[row][column] = a[y * n + t + column];
        tile_b[row][column] = b[(t + row) * n + x];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += tile_a[row][k] * tile_b[k][column];
        __syncthreads();
    }
    c[y * n + x] = sum;
}

__global__ void stencil(const float *restrict in, float *restrict out, int n)
{
    int x = GLOBAL_X, y = GLOBAL_Y, i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        out[i] = in[i];
    else
        out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void transpose(const float *restrict in, float *restrict out, int n)
{
    __shared__ float tile[TILE][TILE + 1];
    int column = threadIdx.x, row = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[row][column] = in[(top + row) * n + left + column];
    __syncthreads();
    out[(left + row) * n + top + column] = tile[column][row];
}

__global__ void histogram(const unsigned char *restrict data, unsigned *restrict out, int n)
{
    __shared__ unsigned bins[BINS];
    int lane = threadIdx.x;
    bins[lane] = 0;
    __syncthreads();
    for (int i = GLOBAL_X; i < n; i += GLOBAL_WIDTH)
        atomicAdd(&bins[data[i]], 1);
    __syncthreads();
    atomicAdd(&out[lane], bins[lane]);
}

__global__ void nbody(const float4 *restrict bodies, float4 *restrict accelerations, int n)
{
    int i = GLOBAL_X;
    float4 p = bodies[i];
    float ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) {
        float4 q = bodies[j];
        float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01F);
        float pull = q.w * inverse * inverse * inverse;
        ax += dx * pull, ay += dy * pull, az += dz * pull;
    }
    accelerations[i] = make_float4(ax, ay, az, 0);
}

__global__ void blackscholes(const float *restrict spots, const float *restrict strikes, const float *restrict years,
                             float *restrict out, int n)
{
    int i = GLOBAL_X;
    if (i >= n)
        return;
    option_prices prices = price_option(spots[i], strikes[i], years[i]);
    out[i] = prices.call;
    out[n + i] = prices.put;
}

__global__ void mandelbrot(const float *restrict shift, int *restrict out, int n)
{
    int x = GLOBAL_X, y = GLOBAL_Y;
    out[y * n + x] = escape_time(shift[0], shift[1], x, y, n);
}

__global__ void spmv(const int *restrict rows, const int *restrict columns, const float *restrict values,
                     const float *restrict x, float *restrict y, int n)
{
    int i = GLOBAL_X;
    if (i >= n)
        return;
    float sum = 0;
    for (int k = rows[i]; k < rows[i + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[i] = sum;
}

__global__ void particles(const particle *in, particle *out, int n)
{
    int i = GLOBAL_X;
    if (i < n)
        out[i] = move_particle(in[i]);
}

__global__ void sha256(const unsigned *block, unsigned *out, int n)
{
    int i = GLOBAL_X;
    if (i < n)
        out[i] = sha256_of(block, i);
}

__global__ void convolve(const unsigned char *image, const int *weights, unsigned char *out, int n)
{
    int x = GLOBAL_X, y = GLOBAL_Y;
    if (x < n && y < n)
        out[y * n + x] = convolve_at(image, weights, x, y, n);
}

__global__ void kmeans(const float *points, const float *centres, int *out, int n)
{
    int i = GLOBAL_X;
    if (i < n)
        out[i] = nearest_centre(points, centres, i);
}

__global__ void bitonic(const unsigned *in, unsigned *out, int n)
{
    __shared__ unsigned keys[GROUP];
    int lane = threadIdx.x, i = GLOBAL_X;
    keys[lane] = in[i];
    __syncthreads();
    for (int run = 2; run <= GROUP; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int other = lane ^ gap;
            if (other > lane) {
                unsigned a = keys[lane], b = keys[other];
                if ((a > b) == ((lane & run) == 0))
                    keys[lane] = b, keys[other] = a;
            }
            __syncthreads();
        }
    out[i] = keys[lane];
}

__global__ void montecarlo(const unsigned long *seeds, double *out, int n)
{
    int i = GLOBAL_X;
    if (i < n)
        out[i] = asian_payoff(seeds[i]);
}

__global__ void alignment(const unsigned char *reads, const unsigned char *pattern, int *out, int n)
{
    int i = GLOBAL_X;
    if (i < n)
        out[i] = edit_distance(reads + i * READ_LENGTH, pattern);
}

__global__ void pipeline(const float *restrict in, float *restrict out)
{
    int i = GLOBAL_X;
    out[i] = geometric_series(in[i]);
}

__global__ void empty(int *, int)
{
}

// ---- the host ----

enum { STREAMS = 3, SCRATCH_BYTES = 1 << 20 };

static cudaStream_t streams[STREAMS];
static void *buffers[MAX_BUFFERS], *pinned[MAX_BUFFERS], *scratch;
static const struct entry {
    const char *name;
    void *kernel;
    void (*launch)(const bench_job *job);
} *loaded;

#define CHECK(call)                                                        \
    do {                                                                   \
        if (cudaError_t status = (call))                                   \
            side_fail("%s failed: %s", #call, cudaGetErrorString(status)); \
    } while (0)

static void launch_kernel(const bench_job *job)
{
    dim3 block(job->group[0], job->group[1]), grid(job->global[0] / block.x, job->global[1] / block.y);
    void *arguments[MAX_BUFFERS + 1];
    for (int i = 0; i < job->buffer_count; i++)
        arguments[i] = &buffers[i];
    arguments[job->buffer_count] = const_cast<int *>(&job->n);
    CHECK(cudaLaunchKernel(loaded->kernel, grid, block, arguments));
}

static void launch_sum(const bench_job *job)
{
    size_t bytes = SCRATCH_BYTES;
    CHECK(cub::DeviceReduce::Sum(scratch, bytes, (const float *)buffers[0], (float *)buffers[1], job->n));
}

static void launch_pipeline(const bench_job *job)
{
    size_t bytes = job->n * sizeof(float);
    for (size_t chunk = 0; chunk < PIPELINE_CHUNKS; chunk++) {
        cudaStream_t stream = streams[chunk % STREAMS];
        size_t first = chunk * job->n;
        float *in = (float *)buffers[0] + first, *out = (float *)buffers[1] + first;
        CHECK(cudaMemcpyAsync(in, (float *)pinned[0] + first, bytes, cudaMemcpyHostToDevice, stream));
        pipeline<<<job->n / GROUP, GROUP, 0, stream>>>(in, out);
        CHECK(cudaMemcpyAsync((float *)pinned[1] + first, out, bytes, cudaMemcpyDeviceToHost, stream));
    }
    for (cudaStream_t stream : streams)
        CHECK(cudaStreamSynchronize(stream));
}

static void launch_copy(const bench_job *job)
{
    CHECK(cudaMemcpyAsync(buffers[1], buffers[0], job->bytes[0], cudaMemcpyDeviceToDevice));
}

#define KERNEL(name) {#name, (void *)name, launch_kernel}
static const entry entries[] = {
    KERNEL(triad),
    KERNEL(dot),
    KERNEL(sgemm),
    KERNEL(stencil),
    KERNEL(transpose),
    KERNEL(histogram),
    KERNEL(nbody),
    KERNEL(blackscholes),
    KERNEL(mandelbrot),
    KERNEL(spmv),
    KERNEL(particles),
    KERNEL(sha256),
    KERNEL(convolve),
    KERNEL(kmeans),
    KERNEL(bitonic),
    KERNEL(montecarlo),
    KERNEL(alignment),
    KERNEL(empty),
    {"copy", nullptr, launch_copy},
    {"sum", nullptr, launch_sum},
    {"pipeline", nullptr, launch_pipeline},
};

const char *side_open()
{
    static cudaDeviceProp properties;
    if (cudaError_t status = cudaGetDeviceProperties(&properties, 0)) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return nullptr;
    }
    CHECK(cudaMalloc(&scratch, SCRATCH_BYTES));
    for (cudaStream_t &stream : streams)
        CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return properties.name;
}

bool side_load(const bench_job *job)
{
    loaded = FIND_NAMED(entries, job->name);
    for (int i = 0; loaded && i < job->buffer_count; i++) {
        CHECK(cudaMalloc(&buffers[i], job->bytes[i]));
        if (job->is_streamed)
            CHECK(cudaMallocHost(&pinned[i], job->bytes[i]));
    }
    return loaded;
}

static void *home_of(const bench_job *job, int buffer)
{
    return job->is_streamed ? pinned[buffer] : buffers[buffer];
}

void side_upload(const bench_job *job, int buffer)
{
    CHECK(cudaMemcpy(home_of(job, buffer), job->host[buffer], job->bytes[buffer], cudaMemcpyDefault));
    side_wait();
}

void side_download(const bench_job *job, int buffer)
{
    CHECK(cudaMemcpy(job->host[buffer], home_of(job, buffer), job->bytes[buffer], cudaMemcpyDefault));
}

void side_launch(const bench_job *job)
{
    loaded->launch(job);
}

void side_wait()
{
    CHECK(cudaStreamSynchronize(0));
}

void side_unload(const bench_job *job)
{
    for (int i = 0; i < job->buffer_count; i++) {
        CHECK(cudaFree(buffers[i]));
        if (job->is_streamed)
            CHECK(cudaFreeHost(pinned[i]));
    }
}
