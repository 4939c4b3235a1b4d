/* Turns a command into a back end's calls. */
#ifndef CORE_PERFORM_H
#define CORE_PERFORM_H

#include "lib/core/command.h"

/* For its lane's issuer, unlocked. `backlog` counts the commands before it in the lane that have not retired. */
bool perform(struct command *command, uint64_t backlog, fault *why);
/* Gives the stream the steps of a batch, one by one. */
bool perform_steps(const struct work *work, const device *owner, stream *on, fault *why);

#endif
