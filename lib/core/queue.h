/* Queues, and the way in which every command is submitted to one. */
#ifndef CORE_QUEUE_H
#define CORE_QUEUE_H

#include "lib/core/command.h"
#include "lib/core/devices.h"

struct sy_queue {
    struct engine *engine;
    struct lane_set *lanes;

    /* Under the scheduler's lock. */
    struct command *oldest, *newest; /* of those that have not retired */
    size_t count;
    struct ticket gate;      /* every later command follows this one */
    struct failure *failure; /* of the earliest command that has failed since the last wait */
    uint64_t failed_serial;
    struct timing *timing;
    bool is_timed;
    sy_graph *recording;
};

/* How a command is ordered against the others on its queue, besides by its accessors. */
enum order {
    ORDER_BY_ACCESSORS = 0,
    ORDER_AFTER_ALL = 1 << 0,
    ORDER_BEFORE_ALL = 1 << 1,
    ORDER_AGAINST_ALL = ORDER_AFTER_ALL | ORDER_BEFORE_ALL,
};

struct request {
    struct work work;
    enum order order;
    struct ticket after;
    const struct access *accesses; /* each has memory at the command's site, unless it is empty */
    size_t access_count;
    const void *payload;
    size_t payload_bytes;
    const struct binding *bindings; /* of a launch, for a graph to find the allocations that it uses */
    size_t binding_count;
    struct lease *lease;
    bool is_mark;   /* see struct command */
    bool is_long;   /* likely to keep its lane busy */
    bool may_block; /* see struct command */
};

/* False, with the event to return, for a queue that cannot take commands. */
bool queue_admits(const sy_queue *q, const char *call, sy_event *refusal);
/* These raise their errors. The first is false if the command was refused. The queue of a refusal may be NULL. */
bool queue_try_submit(sy_queue *q, const struct request *request, sy_event *event);
sy_event queue_submit(sy_queue *q, const struct request *request);
sy_event queue_refuse(sy_queue *q, const fault *why);
sy_event queue_refuse_for_memory(sy_queue *q);

/* ---- Locked ---- */

void queue_note_failure(sy_queue *q, struct failure *failure, uint64_t serial);
/* For a command that retires. */
void queue_remove(struct command *command);

#endif
