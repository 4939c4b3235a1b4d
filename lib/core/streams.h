/* Marking and finishing a stream. The caller is its only user, and does not hold the scheduler's lock. */
#ifndef CORE_STREAMS_H
#define CORE_STREAMS_H

#include "lib/backend.h"

/* Without a marker nobody can tell when the stream's commands end, so this persists, and a failure loses the device. */
bool stream_mark(device *owner, stream *on, marker **result, fault *why);
/* Waits for all that the stream has been given. */
bool stream_finish(device *owner, stream *on, fault *why);

#endif
