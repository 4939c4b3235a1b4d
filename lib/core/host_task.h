/* Commands that run a function on a host thread. */
#ifndef CORE_HOST_TASK_H
#define CORE_HOST_TASK_H

#include "lib/core/command.h"

/* Locked. For a task, or a stamp that the device cannot take, whose predecessors have retired. */
void host_task_start(struct command *command);

#endif
