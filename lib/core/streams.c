/* Marks and waits that must not give up easily. */
#include "lib/core/streams.h"

#include <unistd.h>

enum { FIRST_PAUSE_MICROSECONDS = 100, LAST_PAUSE_MICROSECONDS = 500000 };

bool stream_mark(device *owner, stream *on, marker **result, fault *why)
{
    for (useconds_t pause = FIRST_PAUSE_MICROSECONDS; !owner->backend->mark(on, result, why); pause *= 2) {
        if (why->loses_device || pause > LAST_PAUSE_MICROSECONDS) {
            why->loses_device = true;
            return false;
        }
        usleep(pause);
    }
    return true;
}

bool stream_finish(device *owner, stream *on, fault *why)
{
    marker *end;
    if (!stream_mark(owner, on, &end, why))
        return false;
    bool has_run = owner->backend->wait(owner, end, why);
    owner->backend->release_marker(owner, end);
    return has_run;
}
