/* The runtime's calls for C++: they take typed pointers, symbols by reference, and kernels as functions. */
#ifndef SCYTHE_CUDA_TYPED_CALLS_H
#define SCYTHE_CUDA_TYPED_CALLS_H

#include "../cuda_runtime_api.h"

/* clang-format off */
extern "C++" {

#define SY_TYPED_(name, parameters, ...) \
    template <class Value> static inline cudaError_t name parameters { return ::name(__VA_ARGS__); }

SY_TYPED_(cudaMalloc, (Value **p, size_t bytes), (void **)p, bytes)
SY_TYPED_(cudaMallocAsync, (Value **p, size_t bytes, cudaStream_t stream), (void **)p, bytes, stream)
SY_TYPED_(cudaMallocPitch, (Value **p, size_t *pitch, size_t width, size_t height), (void **)p, pitch, width, height)
SY_TYPED_(cudaMallocManaged, (Value **p, size_t bytes, unsigned flags = cudaMemAttachGlobal), (void **)p, bytes, flags)
SY_TYPED_(cudaHostAlloc, (Value **p, size_t bytes, unsigned flags), (void **)p, bytes, flags)
SY_TYPED_(cudaHostGetDevicePointer, (Value **p, void *host, unsigned flags), (void **)p, host, flags)

template <class Value> static inline cudaError_t cudaMallocHost(Value **p, size_t bytes, unsigned flags = 0)
{
    return cudaHostAlloc((void **)p, bytes, flags);
}

static inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

static inline cudaError_t cudaMemAdvise(const void *p, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation where)
{
    return cudaMemAdvise(p, bytes, advice, where.id);
}

static inline cudaError_t cudaMemPrefetchAsync(const void *p, size_t bytes, cudaMemLocation where, unsigned,
                                               cudaStream_t stream = 0)
{
    return cudaMemPrefetchAsync(p, bytes, where.id, stream);
}

SY_TYPED_(cudaGetSymbolAddress, (void **address, const Value &symbol), address, (const void *)&symbol)
SY_TYPED_(cudaGetSymbolSize, (size_t *bytes, const Value &symbol), bytes, (const void *)&symbol)
SY_TYPED_(cudaMemcpyToSymbol,
          (const Value &symbol, const void *from, size_t bytes, size_t offset = 0,
           cudaMemcpyKind kind = cudaMemcpyHostToDevice),
          (const void *)&symbol, from, bytes, offset, kind)
SY_TYPED_(cudaMemcpyFromSymbol,
          (void *to, const Value &symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost),
          to, (const void *)&symbol, bytes, offset, kind)
SY_TYPED_(cudaMemcpyToSymbolAsync,
          (const Value &symbol, const void *from, size_t bytes, size_t offset = 0,
           cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0),
          (const void *)&symbol, from, bytes, offset, kind, stream)
SY_TYPED_(cudaMemcpyFromSymbolAsync,
          (void *to, const Value &symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
           cudaStream_t stream = 0),
          to, (const void *)&symbol, bytes, offset, kind, stream)

SY_TYPED_(cudaLaunchKernel, (Value *f, dim3 grid, dim3 block, void **arguments, size_t shared = 0, cudaStream_t stream = 0),
          (const void *)f, grid, block, arguments, shared, stream)
SY_TYPED_(cudaLaunchCooperativeKernel,
          (Value *f, dim3 grid, dim3 block, void **arguments, size_t shared = 0, cudaStream_t stream = 0),
          (const void *)f, grid, block, arguments, shared, stream)
SY_TYPED_(cudaFuncGetAttributes, (cudaFuncAttributes *attributes, Value *f), attributes, (const void *)f)
SY_TYPED_(cudaFuncSetAttribute, (Value *f, cudaFuncAttribute attribute, int value), (const void *)f, attribute, value)
SY_TYPED_(cudaFuncSetCacheConfig, (Value *f, cudaFuncCache preference), (const void *)f, preference)
SY_TYPED_(cudaFuncSetSharedMemConfig, (Value *f, cudaSharedMemConfig preference), (const void *)f, preference)
SY_TYPED_(cudaOccupancyMaxActiveBlocksPerMultiprocessor, (int *blocks, Value f, int block_size, size_t shared),
          blocks, (const void *)f, block_size, shared)
/* clang-format on */

/* The largest block of whole warps with which a multiprocessor holds the most threads. */
template <class Value, class Bytes>
static cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid_size, int *block_size, Value f,
                                                                  Bytes shared_bytes_for, int limit = 0)
{
    cudaFuncAttributes attributes = {};
    int units = 0;
    cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)f);
    if (!error)
        error = cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
        limit = attributes.maxThreadsPerBlock;
    *grid_size = *block_size = 0;
    for (int size = limit, blocks; !error && size > 0; size = (size - 1) / 32 * 32) {
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void *)f, size, shared_bytes_for(size));
        if (!error && blocks * units * size > *grid_size * *block_size) {
            *grid_size = blocks * units;
            *block_size = size;
        }
    }
    return error;
}

template <class Value>
static cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, Value f, size_t shared_bytes = 0,
                                                      int limit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        grid_size, block_size, f, [=](int) { return shared_bytes; }, limit);
}
}

#endif
