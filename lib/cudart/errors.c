/* Keeping errors, and naming them. */
#include "lib/cudart/errors.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local cudaError_t last;
static _Atomic cudaError_t sticky;
static char *_Atomic unread;

void error_note(cudaError_t error)
{
    last = error;
}

cudaError_t error_from_status(sy_status status)
{
    static const cudaError_t errors[] = {
        [SY_OK] = cudaSuccess,
        [SY_INVALID] = cudaErrorInvalidValue,
        [SY_NO_DEVICE] = cudaErrorNoDevice,
        [SY_NO_MEMORY] = cudaErrorMemoryAllocation,
        [SY_UNSUPPORTED] = cudaErrorNotSupported,
        [SY_BUILD_FAILED] = cudaErrorInvalidKernelImage,
        [SY_KERNEL_FAULT] = cudaErrorLaunchFailure,
        [SY_BACKEND_FAILED] = cudaErrorLaunchFailure,
    };
    if (errors[status] == cudaErrorLaunchFailure && strstr(sy_last_error(), "assertion '"))
        return cudaErrorAssert;
    if (errors[status] == cudaErrorLaunchFailure && strstr(sy_last_error(), "illegal memory access"))
        return cudaErrorIllegalAddress;
    return errors[status];
}

void error_keep_unread(char *message)
{
    if (!atomic_compare_exchange_strong(&unread, &(char *){NULL}, message))
        free(message);
}

char *error_take_unread(void)
{
    return unread ? atomic_exchange(&unread, NULL) : NULL;
}

cudaError_t error_sticky(void)
{
    return sticky;
}

void error_stick(cudaError_t error)
{
    atomic_compare_exchange_strong(&sticky, &(cudaError_t){cudaSuccess}, error);
}

void error_unstick(void)
{
    sticky = last = cudaSuccess;
}

cudaError_t cudaPeekAtLastError(void)
{
    free(error_take_unread());
    return last != cudaSuccess ? last : sticky;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = cudaPeekAtLastError();
    last = cudaSuccess;
    return error;
}

typedef struct {
    cudaError_t error;
    const char *name, *text;
} description;

static description describe(cudaError_t error)
{
#define DESCRIPTION(name, number, text) {name, #name, text},
    static const description all[] = {SY_CUDA_ERRORS_(DESCRIPTION)};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (all[i].error == error)
            return all[i];
    return (description){error, "unrecognized error code", "unrecognized error code"};
}

const char *cudaGetErrorName(cudaError_t error)
{
    return describe(error).name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return describe(error).text;
}
