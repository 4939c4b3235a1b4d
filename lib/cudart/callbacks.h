/* Host functions in streams. */
#ifndef CUDART_CALLBACKS_H
#define CUDART_CALLBACKS_H

#include "lib/cudart/streams.h"

typedef struct {
    operation head;
    cudaHostFn_t function;         /* either this */
    cudaStreamCallback_t callback; /* or this, which is told the stream */
    cudaStream_t stream;
    void *user;
} host_call;

host_call host_call_of(cudaHostFn_t function, void *user);

#endif
