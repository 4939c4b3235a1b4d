/* Copies and fills of up to three dimensions. */
#ifndef CUDART_COPIES_H
#define CUDART_COPIES_H

#include "lib/cudart/streams.h"

typedef struct {
    char *start;
    size_t row_pitch, slice_pitch;
} box;

typedef struct {
    operation head;
    box to, from;      /* a fill has no source */
    cudaExtent extent; /* the width is in bytes */
    uint32_t pattern, pattern_bytes;
    bool touches_host, touches_pageable;
} transfer;

/* Each checks its arguments. */
cudaError_t transfer_of_copy(transfer *result, const cudaMemcpy3DParms *copy);
cudaError_t transfer_of_fill(transfer *result, cudaPitchedPtr to, cudaExtent extent, uint32_t pattern,
                             uint32_t pattern_bytes);

cudaMemcpy3DParms copy_of_bytes(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);

#endif
