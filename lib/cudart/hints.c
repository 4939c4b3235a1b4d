/* Calls that CUDA defines as hints or preferences. Each checks what it is given, and no result can depend on it. */
#include "lib/cudart/modules.h"
#include "lib/cudart/regions.h"
#include "lib/cudart/streams.h"

#include <stdatomic.h>

static atomic_uint device_flags;
/* Kernels have no stack or heap to run out of, so these are only kept. They start as CUDA's do. */
static atomic_size_t limits[] = {
    [cudaLimitStackSize] = 1 << 10, [cudaLimitPrintfFifoSize] = 1 << 20, [cudaLimitMallocHeapSize] = 8 << 20};

static cudaError_t accept_if(bool is_valid)
{
    TRY(device_enter());
    return error_return(is_valid ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    TRY(accept_if(flags < 2 * cudaDeviceLmemResizeToMax));
    device_flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    TRY(accept_if(flags));
    *flags = device_flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    REQUIRE((unsigned)limit <= cudaLimitMallocHeapSize, cudaErrorUnsupportedLimit);
    limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    REQUIRE((unsigned)limit <= cudaLimitMallocHeapSize, cudaErrorUnsupportedLimit);
    TRY(accept_if(value));
    *value = limits[limit];
    return cudaSuccess;
}

/* ---- caches ---- */

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference)
{
    return accept_if((unsigned)preference <= cudaFuncCachePreferEqual);
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig preference)
{
    return accept_if((unsigned)preference <= cudaSharedMemBankSizeEightByte);
}

/* These two answer as CUDA does for a device whose caches and banks are fixed. */
cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *preference)
{
    TRY(accept_if(preference));
    *preference = cudaFuncCachePreferNone;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *preference)
{
    TRY(accept_if(preference));
    *preference = cudaSharedMemBankSizeFourByte;
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *stub, enum cudaFuncCache preference)
{
    REQUIRE(module_find_kernel(stub), cudaErrorInvalidDeviceFunction);
    return cudaDeviceSetCacheConfig(preference);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *stub, enum cudaSharedMemConfig preference)
{
    REQUIRE(module_find_kernel(stub), cudaErrorInvalidDeviceFunction);
    return cudaDeviceSetSharedMemConfig(preference);
}

/* ---- where memory lives ---- */

static cudaError_t accept_managed(const void *pointer, size_t bytes, int device)
{
    REQUIRE(device == 0 || device == cudaCpuDeviceId, cudaErrorInvalidDevice);
    region found = region_at(pointer);
    return accept_if(found.kind == REGION_MANAGED ? bytes <= found.bytes - ((const char *)pointer - found.start)
                                                  : module_find_variable(pointer) != NULL);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice, int device)
{
    return accept_managed(pointer, bytes, advice <= cudaMemAdviseUnsetReadMostly ? 0 : device);
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device, cudaStream_t stream)
{
    TRY(cudaStreamGetFlags(stream, &(unsigned){0}));
    return accept_managed(pointer, bytes, device);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes, unsigned flags)
{
    (void)flags;
    return cudaMemPrefetchAsync(pointer, bytes, 0, stream);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    REQUIRE(device == 0, cudaErrorInvalidDevice);
    TRY(accept_if(pool));
    *pool = (cudaMemPool_t)device_queue();
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    return accept_if(pool && attribute == cudaMemPoolAttrReleaseThreshold && value);
}

/* ---- priorities, of which there is one ---- */

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    if (least)
        *least = 0;
    if (greatest)
        *greatest = 0;
    return accept_if(true);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    (void)priority;
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    TRY(cudaStreamGetFlags(stream, &(unsigned){0}));
    TRY(accept_if(priority));
    *priority = 0;
    return cudaSuccess;
}

/* ---- NVIDIA's profiler; in CUDA too these do nothing unless it is attached ---- */

cudaError_t cudaProfilerStart(void)
{
    return accept_if(true);
}

cudaError_t cudaProfilerStop(void)
{
    return accept_if(true);
}
