/* The types and constants of the runtime's calls. Numbers are CUDA's, since programs print and compare them. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include "vector_types.h"

#include <limits.h>
#include <stddef.h>

/* clang-format off */
#define SY_CUDA_ERRORS_(X) \
    X(cudaSuccess,                            0, "no error") \
    X(cudaErrorInvalidValue,                  1, "invalid argument") \
    X(cudaErrorMemoryAllocation,              2, "out of memory") \
    X(cudaErrorInitializationError,           3, "the runtime could not start") \
    X(cudaErrorCudartUnloading,               4, "the runtime is shutting down") \
    X(cudaErrorInvalidConfiguration,          9, "invalid configuration argument") \
    X(cudaErrorInvalidPitchValue,            12, "the pitch is less than the width") \
    X(cudaErrorInvalidSymbol,                13, "invalid device symbol") \
    X(cudaErrorInvalidHostPointer,           16, "not a host pointer") \
    X(cudaErrorInvalidDevicePointer,         17, "not a device pointer") \
    X(cudaErrorInvalidMemcpyDirection,       21, "the copy cannot go in that direction") \
    X(cudaErrorInsufficientDriver,           35, "the driver is too old") \
    X(cudaErrorDevicesUnavailable,           46, "every device is busy") \
    X(cudaErrorMissingConfiguration,         52, "a kernel was called without <<<...>>>") \
    X(cudaErrorInvalidDeviceFunction,        98, "the function is not a kernel") \
    X(cudaErrorNoDevice,                    100, "no device matches SCYTHE_DEVICE") \
    X(cudaErrorInvalidDevice,               101, "invalid device ordinal") \
    X(cudaErrorInvalidKernelImage,          200, "the device could not build the kernel") \
    X(cudaErrorNoKernelImageForDevice,      209, "the device cannot run this kernel") \
    X(cudaErrorUnsupportedLimit,            215, "the device has no such limit") \
    X(cudaErrorPeerAccessUnsupported,       217, "the devices cannot reach each other") \
    X(cudaErrorInvalidResourceHandle,       400, "invalid resource handle") \
    X(cudaErrorIllegalState,                401, "the call does not suit the stream's state") \
    X(cudaErrorNotReady,                    600, "device not ready") \
    X(cudaErrorIllegalAddress,              700, "an illegal memory access was encountered") \
    X(cudaErrorLaunchOutOfResources,        701, "too many resources requested for launch") \
    X(cudaErrorLaunchTimeout,               702, "the kernel ran out of time") \
    X(cudaErrorPeerAccessAlreadyEnabled,    704, "peer access is on already") \
    X(cudaErrorPeerAccessNotEnabled,        705, "peer access is not on") \
    X(cudaErrorSetOnActiveProcess,          708, "the device is in use already") \
    X(cudaErrorAssert,                      710, "device-side assert triggered") \
    X(cudaErrorHostMemoryAlreadyRegistered, 712, "the memory is registered already") \
    X(cudaErrorHostMemoryNotRegistered,     713, "the memory is not registered") \
    X(cudaErrorMisalignedAddress,           716, "misaligned address") \
    X(cudaErrorLaunchFailure,               719, "a kernel failed") \
    X(cudaErrorNotPermitted,                800, "operation not permitted") \
    X(cudaErrorNotSupported,                801, "operation not supported") \
    X(cudaErrorStreamCaptureUnsupported,    900, "the call cannot be captured") \
    X(cudaErrorUnknown,                     999, "unknown error")

#define SY_ENUMERATOR_(name, number, text) name = number,
typedef enum cudaError { SY_CUDA_ERRORS_(SY_ENUMERATOR_) } cudaError_t;

/* ---- devices ---- */

/* Each attribute, its number, and the field of cudaDeviceProp that it is. */
#define SY_CUDA_ATTRIBUTES_(X) \
    X(cudaDevAttrMaxThreadsPerBlock,                 1, maxThreadsPerBlock) \
    X(cudaDevAttrMaxBlockDimX,                       2, maxThreadsDim[0]) \
    X(cudaDevAttrMaxBlockDimY,                       3, maxThreadsDim[1]) \
    X(cudaDevAttrMaxBlockDimZ,                       4, maxThreadsDim[2]) \
    X(cudaDevAttrMaxGridDimX,                        5, maxGridSize[0]) \
    X(cudaDevAttrMaxGridDimY,                        6, maxGridSize[1]) \
    X(cudaDevAttrMaxGridDimZ,                        7, maxGridSize[2]) \
    X(cudaDevAttrMaxSharedMemoryPerBlock,            8, sharedMemPerBlock) \
    X(cudaDevAttrTotalConstantMemory,                9, totalConstMem) \
    X(cudaDevAttrWarpSize,                          10, warpSize) \
    X(cudaDevAttrMaxPitch,                          11, memPitch) \
    X(cudaDevAttrMaxRegistersPerBlock,              12, regsPerBlock) \
    X(cudaDevAttrClockRate,                         13, clockRate) \
    X(cudaDevAttrTextureAlignment,                  14, textureAlignment) \
    X(cudaDevAttrGpuOverlap,                        15, deviceOverlap) \
    X(cudaDevAttrMultiProcessorCount,               16, multiProcessorCount) \
    X(cudaDevAttrKernelExecTimeout,                 17, kernelExecTimeoutEnabled) \
    X(cudaDevAttrIntegrated,                        18, integrated) \
    X(cudaDevAttrCanMapHostMemory,                  19, canMapHostMemory) \
    X(cudaDevAttrComputeMode,                       20, computeMode) \
    X(cudaDevAttrConcurrentKernels,                 31, concurrentKernels) \
    X(cudaDevAttrEccEnabled,                        32, ECCEnabled) \
    X(cudaDevAttrPciBusId,                          33, pciBusID) \
    X(cudaDevAttrPciDeviceId,                       34, pciDeviceID) \
    X(cudaDevAttrTccDriver,                         35, tccDriver) \
    X(cudaDevAttrMemoryClockRate,                   36, memoryClockRate) \
    X(cudaDevAttrGlobalMemoryBusWidth,              37, memoryBusWidth) \
    X(cudaDevAttrL2CacheSize,                       38, l2CacheSize) \
    X(cudaDevAttrMaxThreadsPerMultiProcessor,       39, maxThreadsPerMultiProcessor) \
    X(cudaDevAttrAsyncEngineCount,                  40, asyncEngineCount) \
    X(cudaDevAttrUnifiedAddressing,                 41, unifiedAddressing) \
    X(cudaDevAttrPciDomainId,                       50, pciDomainID) \
    X(cudaDevAttrComputeCapabilityMajor,            75, major) \
    X(cudaDevAttrComputeCapabilityMinor,            76, minor) \
    X(cudaDevAttrStreamPrioritiesSupported,         78, streamPrioritiesSupported) \
    X(cudaDevAttrMaxSharedMemoryPerMultiprocessor,  81, sharedMemPerMultiprocessor) \
    X(cudaDevAttrMaxRegistersPerMultiprocessor,     82, regsPerMultiprocessor) \
    X(cudaDevAttrManagedMemory,                     83, managedMemory) \
    X(cudaDevAttrIsMultiGpuBoard,                   84, isMultiGpuBoard) \
    X(cudaDevAttrHostNativeAtomicSupported,         86, hostNativeAtomicSupported) \
    X(cudaDevAttrPageableMemoryAccess,              88, pageableMemoryAccess) \
    X(cudaDevAttrConcurrentManagedAccess,           89, concurrentManagedAccess) \
    X(cudaDevAttrComputePreemptionSupported,        90, computePreemptionSupported) \
    X(cudaDevAttrCanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem) \
    X(cudaDevAttrCooperativeLaunch,                 95, cooperativeLaunch) \
    X(cudaDevAttrCooperativeMultiDeviceLaunch,      96, cooperativeMultiDeviceLaunch) \
    X(cudaDevAttrMaxSharedMemoryPerBlockOptin,      97, sharedMemPerBlockOptin) \
    X(cudaDevAttrMaxBlocksPerMultiprocessor,       106, maxBlocksPerMultiProcessor) \
    X(cudaDevAttrMaxPersistingL2CacheSize,         108, persistingL2CacheMaxSize) \
    X(cudaDevAttrMemoryPoolsSupported,             115, memoryPoolsSupported)

typedef enum cudaDeviceAttr { SY_CUDA_ATTRIBUTES_(SY_ENUMERATOR_) } cudaDeviceAttr;

typedef struct CUuuid_st { char bytes[16]; } cudaUUID_t;

/* What Scythe cannot know or does not have is 0. */
typedef struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, texturePitchAlignment, surfaceAlignment;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, reservedSharedMemPerBlock;
    int major, minor, warpSize, multiProcessorCount, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
    int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock, regsPerMultiprocessor;
    int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize;
    int deviceOverlap, asyncEngineCount, concurrentKernels, streamPrioritiesSupported, computeMode;
    int kernelExecTimeoutEnabled, computePreemptionSupported, cooperativeLaunch, cooperativeMultiDeviceLaunch;
    int integrated, canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess, memoryPoolsSupported;
    int pageableMemoryAccess, canUseHostPointerForRegisteredMem, hostNativeAtomicSupported;
    int directManagedMemAccessFromHost, globalL1CacheSupported, localL1CacheSupported;
    int ECCEnabled, tccDriver, isMultiGpuBoard, multiGpuBoardGroupID, pciBusID, pciDeviceID, pciDomainID;
    int maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture3D[3];
    int maxTexture1DLayered[2], maxTexture2DLayered[3];
    int reserved[64];
} cudaDeviceProp;

enum cudaComputeMode {
    cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaDeviceP2PAttr {
    cudaDevP2PAttrPerformanceRank = 1, cudaDevP2PAttrAccessSupported, cudaDevP2PAttrNativeAtomicSupported
};

#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceMapHost 8
#define cudaDeviceLmemResizeToMax 16
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

/* ---- streams and events ---- */

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef void (*cudaHostFn_t)(void *);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void *);

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2

/* ---- memory ---- */

enum cudaMemcpyKind {
    cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy
};
enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold = 4 };
enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };

#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaHostRegisterReadOnly 8
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4

typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct cudaMemLocation { enum cudaMemLocationType type; int id; } cudaMemLocation;
typedef struct cudaExtent { size_t width, height, depth; } cudaExtent;
typedef struct cudaPos { size_t x, y, z; } cudaPos;
typedef struct cudaPitchedPtr { void *ptr; size_t pitch, xsize, ysize; } cudaPitchedPtr;

/* The arrays, which are for textures, must be null. */
typedef struct cudaMemcpy3DParms {
    void *srcArray;
    cudaPos srcPos;
    cudaPitchedPtr srcPtr;
    void *dstArray;
    cudaPos dstPos;
    cudaPitchedPtr dstPtr;
    cudaExtent extent;
    enum cudaMemcpyKind kind;
} cudaMemcpy3DParms;

typedef struct cudaPointerAttributes {
    enum cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
} cudaPointerAttributes;

static inline cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth)
{
    cudaExtent sy_made = {width, height, depth};
    return sy_made;
}

static inline cudaPos make_cudaPos(size_t x, size_t y, size_t z)
{
    cudaPos sy_made = {x, y, z};
    return sy_made;
}

static inline cudaPitchedPtr make_cudaPitchedPtr(void *ptr, size_t pitch, size_t xsize, size_t ysize)
{
    cudaPitchedPtr sy_made = {ptr, pitch, xsize, ysize};
    return sy_made;
}

/* ---- kernels ---- */

enum cudaFuncCache {
    cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte
};
enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1 = 0, cudaSharedmemCarveoutMaxShared = 100
};
enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout
};

typedef struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
    int maxDynamicSharedSizeBytes, preferredShmemCarveout;
} cudaFuncAttributes;

/* ---- graphs ---- */

typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;

enum cudaStreamCaptureMode {
    cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed
};
enum cudaStreamCaptureStatus {
    cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive, cudaStreamCaptureStatusInvalidated
};
enum cudaGraphExecUpdateResult { cudaGraphExecUpdateSuccess, cudaGraphExecUpdateError };

typedef struct cudaKernelNodeParams {
    void *func;
    dim3 gridDim, blockDim;
    unsigned sharedMemBytes;
    void **kernelParams, **extra;
} cudaKernelNodeParams;

typedef struct cudaMemsetParams {
    void *dst;
    size_t pitch;
    unsigned value, elementSize;
    size_t width, height;
} cudaMemsetParams;

typedef struct cudaHostNodeParams { cudaHostFn_t fn; void *userData; } cudaHostNodeParams;
/* clang-format on */

#endif
