/* Names a place in a region as the source would. */
#include "lib/check/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RANK = 4 }; /* further dimensions count as part of the element */

typedef struct {
    int name_length;
    unsigned rank; /* 0 if it is no array, or its elements are unknown */
    int64_t lengths[MAX_RANK], element_size;
} array_shape;

static array_shape shape_of(const region *target)
{
    array_shape shape = {.name_length = (int)strcspn(target->name, "["), .element_size = (int64_t)target->bytes};
    if (target->element_size) {
        shape.element_size = (int64_t)target->element_size;
        shape.lengths[shape.rank++] = (int64_t)(target->bytes / target->element_size);
    }
    for (const char *next = strchr(target->name, '['); next && shape.rank < MAX_RANK; next = strchr(next + 1, '[')) {
        int64_t length = strtoll(next + 1, NULL, 10);
        if (length <= 0 || length > shape.element_size)
            break;
        shape.lengths[shape.rank++] = length;
        shape.element_size /= length;
    }
    return shape;
}

static int64_t divide_down(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

void region_append_element(finding *out, const region *target, uint32_t item, uint64_t address)
{
    int64_t offset = (int64_t)(address - target->first - item * target->stride);
    if (!target->name) {
        finding_append(out, "byte %" PRId64 " of an allocation", offset);
        return;
    }
    array_shape shape = shape_of(target);
    if (!shape.rank && (offset || target->bytes > sizeof(uint64_t)))
        finding_append(out, "byte %" PRId64 " of ", offset);
    finding_append(out, "%.*s", shape.name_length, target->name);

    int64_t step = shape.element_size;
    for (unsigned d = 1; d < shape.rank; d++)
        step *= shape.lengths[d];
    for (unsigned d = 0; d < shape.rank; d++) {
        int64_t index = divide_down(offset, step);
        finding_append(out, "[%" PRId64 "]", index);
        offset = (offset % step + step) % step;
        step /= d + 1 < shape.rank ? shape.lengths[d + 1] : 1;
    }
}

void region_append_extent(finding *out, const region *target)
{
    if (target->name && !target->memory && !target->access) {
        finding_append(out, ", but %s is %s", target->name, target->first ? "not in the device's memory" : "NULL");
        return;
    }
    array_shape shape = target->name ? shape_of(target) : (array_shape){0};
    if (!shape.rank) {
        finding_append(out, ", which has %" PRIu64 " bytes", target->bytes);
    } else if (target->first != target->start) {
        int64_t first = (int64_t)(target->start - target->first);
        finding_append(out, ", but its allocation runs from %s[%" PRId64 "] to %s[%" PRId64 "]", target->name,
                       first / shape.element_size, target->name,
                       divide_down(first + (int64_t)target->bytes, shape.element_size) - 1);
    } else {
        finding_append(out, ", but %.*s has", shape.name_length, target->name);
        for (unsigned d = 0; d < shape.rank; d++)
            finding_append(out, "%s %" PRId64, d ? " by" : "", shape.lengths[d]);
        finding_append(out, target->bytes == (uint64_t)shape.element_size ? " element" : " elements");
    }
}
