/* Graphs: the requests that a queue recorded in place of running them, and the fewer requests that replay them. */
#ifndef CORE_GRAPH_H
#define CORE_GRAPH_H

#include "lib/core/queue.h"

/* It changes only while it is being recorded, and then under the scheduler's lock. Each request in it owns its accesses
   and its payload. */
struct sy_graph {
    struct engine *engine;
    struct lease lease;
    struct failure *failure; /* the first refusal while it was being recorded */
    LIST_OF(struct request) steps;
    LIST_OF(struct lease *) held; /* of all that the steps use */
    LIST_OF(struct request) replay;
};

/* ---- batches.c ---- */

/* Makes the graph's `replay` from its steps. False if there is no memory. */
bool batches_plan(sy_graph *graph);
void batches_free(sy_graph *graph);

/* ---- Locked: graph.c ---- */

/* False if there is no memory. */
bool graph_record(sy_graph *graph, const struct request *request);
/* For a WORK_SUMMARY that retires: gives it the first failure of the commands that it stands for, and their time. */
void graph_sum_up(struct command *command);

#endif
