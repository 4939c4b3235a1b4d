#include "lib/fault.h"

#include <stdarg.h>
#include <stdio.h>

bool fault_set(fault *why, sy_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    why->status = status;
    why->loses_device = why->is_repeat = false;
    return false;
}

bool fault_try(fault *why, ir_context *context, void (*work)(void *user), void *user)
{
    static const sy_status statuses[] = {
        [IR_INVALID] = SY_BUILD_FAILED, [IR_UNSUPPORTED] = SY_UNSUPPORTED, [IR_NO_MEMORY] = SY_NO_MEMORY};
    ir_outcome outcome = ir_try(context, work, user);
    return outcome == IR_OK || fault_set(why, statuses[outcome], "%s", context->message);
}
