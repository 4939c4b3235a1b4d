/* A node can only follow nodes that exist already, so a graph is a list, and runs in the order in which it was made. */
#include "lib/cudart/graphs.h"

#include "lib/cudart/callbacks.h"
#include "lib/cudart/copies.h"
#include "lib/cudart/launch.h"
#include <stdlib.h>
#include <string.h>

struct CUgraphNode_st {
    struct CUgraphNode_st *next;
    cudaGraphNode_t original; /* in the graph that this one is a copy of */
    operation *work;          /* NULL for an empty node */
};

struct CUgraph_st {
    cudaGraphNode_t first, *end;
};

struct CUgraphExec_st {
    cudaGraph_t graph;
};

/* Takes over `work`. */
static cudaError_t adopt(cudaGraph_t graph, operation *work, cudaGraphNode_t *result)
{
    cudaGraphNode_t node = malloc(sizeof *node);
    if (!node) {
        free(work);
        return cudaErrorMemoryAllocation;
    }
    *node = (struct CUgraphNode_st){.work = work};
    *graph->end = node;
    graph->end = &node->next;
    if (result)
        *result = node;
    return cudaSuccess;
}

cudaError_t graph_append(cudaGraph_t graph, const operation *work, cudaGraphNode_t *node)
{
    operation *copy = work ? malloc(work->bytes) : NULL;
    if (work && !copy)
        return cudaErrorMemoryAllocation;
    return adopt(graph, work ? memcpy(copy, work, work->bytes) : NULL, node);
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    REQUIRE(graph && flags == 0, cudaErrorInvalidValue);
    REQUIRE(*graph = malloc(sizeof **graph), cudaErrorMemoryAllocation);
    **graph = (struct CUgraph_st){.end = &(*graph)->first};
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    REQUIRE(graph, cudaErrorInvalidValue);
    for (cudaGraphNode_t node = graph->first, next; node; node = next) {
        next = node->next;
        free(node->work);
        free(node);
    }
    free(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    REQUIRE(graph, cudaErrorInvalidValue);
    TRY(cudaGraphCreate(clone, 0));
    for (cudaGraphNode_t node = graph->first, copy; node; node = node->next) {
        if (graph_append(*clone, node->work, &copy) != cudaSuccess) {
            cudaGraphDestroy(*clone);
            return error_return(cudaErrorMemoryAllocation);
        }
        copy->original = node;
    }
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    REQUIRE(graph && count, cudaErrorInvalidValue);
    size_t found = 0;
    for (cudaGraphNode_t node = graph->first; node && (!nodes || found < *count); node = node->next, found++)
        if (nodes)
            nodes[found] = node;
    *count = found;
    return cudaSuccess;
}

/* ---- adding nodes ---- */

static cudaError_t add(SY_NEW_NODE_, const operation *work)
{
    REQUIRE(node && graph && (after || after_count == 0), cudaErrorInvalidValue);
    return error_return(graph_append(graph, work, node));
}

cudaError_t cudaGraphAddEmptyNode(SY_NEW_NODE_)
{
    return add(node, graph, after, after_count, NULL);
}

cudaError_t cudaGraphAddKernelNode(SY_NEW_NODE_, const cudaKernelNodeParams *launch)
{
    operation *work;
    TRY(launch_prepare(launch, &work));
    cudaError_t error = add(node, graph, after, after_count, work);
    free(work);
    return error;
}

cudaError_t cudaGraphAddMemcpyNode(SY_NEW_NODE_, const cudaMemcpy3DParms *copy)
{
    transfer t;
    TRY(transfer_of_copy(&t, copy));
    return add(node, graph, after, after_count, &t.head);
}

cudaError_t cudaGraphAddMemcpyNode1D(SY_NEW_NODE_, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    cudaMemcpy3DParms copy = copy_of_bytes(to, from, bytes, kind);
    return cudaGraphAddMemcpyNode(node, graph, after, after_count, &copy);
}

cudaError_t cudaGraphAddMemsetNode(SY_NEW_NODE_, const cudaMemsetParams *fill)
{
    REQUIRE(fill && (fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4),
            cudaErrorInvalidValue);
    size_t width = fill->width * fill->elementSize;
    transfer t;
    TRY(transfer_of_fill(&t, (cudaPitchedPtr){fill->dst, fill->pitch, width, fill->height},
                         (cudaExtent){width, fill->height, 1}, fill->value, fill->elementSize));
    return add(node, graph, after, after_count, &t.head);
}

cudaError_t cudaGraphAddHostNode(SY_NEW_NODE_, const cudaHostNodeParams *call)
{
    REQUIRE(call && call->fn, cudaErrorInvalidValue);
    host_call work = host_call_of(call->fn, call->userData);
    return add(node, graph, after, after_count, &work.head);
}

/* ---- running ---- */

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
    (void)flags;
    REQUIRE(executable, cudaErrorInvalidValue);
    REQUIRE(*executable = malloc(sizeof **executable), cudaErrorMemoryAllocation);
    cudaError_t error = cudaGraphClone(&(*executable)->graph, graph);
    if (error)
        free(*executable);
    return error;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch)
{
    REQUIRE(executable, cudaErrorInvalidValue);
    cudaGraphNode_t copy = executable->graph->first;
    while (copy && copy->original != node)
        copy = copy->next;
    REQUIRE(copy, cudaErrorInvalidValue);
    operation *work;
    TRY(launch_prepare(launch, &work));
    free(copy->work);
    copy->work = work;
    return cudaSuccess;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t *culprit,
                                enum cudaGraphExecUpdateResult *result)
{
    REQUIRE(executable && result, cudaErrorInvalidValue);
    if (culprit)
        *culprit = NULL;
    *result = cudaGraphExecUpdateError;
    cudaGraph_t clone;
    TRY(cudaGraphClone(&clone, graph));
    cudaGraphDestroy(executable->graph);
    executable->graph = clone;
    *result = cudaGraphExecUpdateSuccess;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    REQUIRE(executable, cudaErrorInvalidValue);
    for (cudaGraphNode_t node = executable->graph->first; node; node = node->next)
        if (node->work)
            TRY(stream_submit(stream, node->work, NULL));
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    REQUIRE(executable, cudaErrorInvalidValue);
    cudaGraphDestroy(executable->graph);
    free(executable);
    return cudaSuccess;
}
