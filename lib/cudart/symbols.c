/* The host's access to __device__, __constant__ and __managed__ variables. */
#include "lib/cudart/modules.h"
#include "lib/cudart/streams.h"

static cudaError_t locate(const void *shadow, size_t offset, size_t bytes, void **address)
{
    TRY(device_enter());
    symbol *variable = module_find_variable(shadow);
    REQUIRE(variable, cudaErrorInvalidSymbol);
    REQUIRE(address && offset <= variable->bytes && bytes <= variable->bytes - offset, cudaErrorInvalidValue);
    char *start = variable->is_managed ? variable->host : variable_on_device(variable);
    REQUIRE(start, cudaErrorMemoryAllocation);
    *address = start + offset;
    return cudaSuccess;
}

static cudaError_t locate_end(const void *shadow, size_t offset, size_t bytes, enum cudaMemcpyKind kind,
                              enum cudaMemcpyKind with_host, void **address)
{
    REQUIRE(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    return locate(shadow, offset, bytes, address);
}

cudaError_t cudaGetSymbolAddress(void **address, const void *shadow)
{
    return locate(shadow, 0, 0, address);
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *shadow)
{
    const symbol *variable = module_find_variable(shadow);
    REQUIRE(variable, cudaErrorInvalidSymbol);
    REQUIRE(bytes, cudaErrorInvalidValue);
    *bytes = variable->bytes;
    return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void *shadow, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    void *to;
    TRY(locate_end(shadow, offset, bytes, kind, cudaMemcpyHostToDevice, &to));
    return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *shadow, const void *from, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    void *to;
    TRY(locate_end(shadow, offset, bytes, kind, cudaMemcpyHostToDevice, &to));
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *shadow, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    void *from;
    TRY(locate_end(shadow, offset, bytes, kind, cudaMemcpyDeviceToHost, &from));
    return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *shadow, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    void *from;
    TRY(locate_end(shadow, offset, bytes, kind, cudaMemcpyDeviceToHost, &from));
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}
