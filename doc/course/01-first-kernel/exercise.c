#include "../course.h"

/* Write a kernel that turns Celsius into Fahrenheit, c * 9 / 5 + 32. */

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    /* Launch it here, with n work-items. */
}
