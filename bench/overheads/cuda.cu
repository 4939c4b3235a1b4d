// The side of CUDA's runtime.
#include "bench/overheads/side.h"
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                \
    do {                                                                           \
        if (cudaError_t status = (call)) {                                         \
            fprintf(stderr, "%s failed: %s\n", #call, cudaGetErrorString(status)); \
            exit(EXIT_FAILURE);                                                    \
        }                                                                          \
    } while (0)

static cudaStream_t stream;
static int *counter;
static cudaGraphExec_t graph;

__global__ void increment(int *value)
{
    ++*value;
}

void side_open()
{
    int zero = 0;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMalloc(&counter, sizeof zero));
    CHECK(cudaMemcpy(counter, &zero, sizeof zero, cudaMemcpyHostToDevice));
}

void side_launch()
{
    increment<<<1, 1, 0, stream>>>(counter);
}

int side_read_counter()
{
    int value;
    CHECK(cudaMemcpyAsync(&value, counter, sizeof value, cudaMemcpyDeviceToHost, stream));
    CHECK(cudaStreamSynchronize(stream));
    return value;
}

void side_record(int launches)
{
    cudaGraph_t recorded;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < launches; i++)
        side_launch();
    CHECK(cudaStreamEndCapture(stream, &recorded));
    CHECK(cudaGraphInstantiateWithFlags(&graph, recorded, 0));
}

void side_replay()
{
    CHECK(cudaGraphLaunch(graph, stream));
}

void *side_allocate(size_t bytes)
{
    void *memory;
    CHECK(cudaMalloc(&memory, bytes));
    return memory;
}

void side_free(void *memory)
{
    CHECK(cudaFree(memory));
}

void side_copy(void *to, const void *from, size_t bytes)
{
    CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    CHECK(cudaStreamSynchronize(0));
}
