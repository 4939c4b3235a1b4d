/* An event is a ticket in the user's hands. */
#ifndef CORE_EVENTS_H
#define CORE_EVENTS_H

#include "lib/core/command.h"

static inline sy_event event_of_ticket(struct ticket ticket)
{
    return (sy_event){{ticket.serial, ticket.slot}};
}

static inline struct ticket event_ticket(sy_event event)
{
    return (struct ticket){event.opaque[0], event.opaque[0] ? event.opaque[1] : 0};
}

/* For a refusal that could not be recorded: serial 0, and the status in place of a slot. */
static inline sy_event event_of_status(sy_status status)
{
    return (sy_event){{0, status}};
}

/* For a command that went into a graph: a status that there is not. */
static inline sy_event event_of_recorded_command(void)
{
    return (sy_event){{0, UINT64_MAX}};
}

static inline bool event_is_recorded(sy_event event)
{
    return event.opaque[0] == 0 && event.opaque[1] == UINT64_MAX;
}

#endif
