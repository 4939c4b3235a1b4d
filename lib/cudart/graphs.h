/* Graphs of operations. */
#ifndef CUDART_GRAPHS_H
#define CUDART_GRAPHS_H

#include "lib/cudart/streams.h"

/* Adds a copy of the operation. `node` may be NULL. */
cudaError_t graph_append(cudaGraph_t graph, const operation *work, cudaGraphNode_t *node);

#endif
