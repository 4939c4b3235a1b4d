/* CUDA's two kinds of error: the last of each thread, and a kernel's, which sticks until the device is reset. */
#ifndef CUDART_ERRORS_H
#define CUDART_ERRORS_H

#include <scythe.h>
#include <scythe/cuda/cuda_runtime_api.h>

void error_note(cudaError_t error);

/* What every public call returns goes through this. */
static inline cudaError_t error_return(cudaError_t error)
{
    if (error != cudaSuccess && error != cudaErrorNotReady)
        error_note(error);
    return error;
}

/* Returns from a public call if the step fails. */
#define TRY(step)                            \
    do {                                     \
        cudaError_t step_error = (step);     \
        if (step_error != cudaSuccess)       \
            return error_return(step_error); \
    } while (0)
#define REQUIRE(condition, error) TRY((condition) ? cudaSuccess : (error))

/* For the status that a call on this thread has just returned. */
cudaError_t error_from_status(sy_status status);

/* <<<...>>> returns nothing, so its refusal is kept until the program asks for an error. Takes over `message`. */
void error_keep_unread(char *message);
/* NULL if there is none. The caller frees it. */
char *error_take_unread(void);

cudaError_t error_sticky(void);
/* The first one stays. */
void error_stick(cudaError_t error);
void error_unstick(void);

#endif
