/* The buffer in which a kernel leaves its printf calls and its first failure, for the host to put into words. */
#ifndef IR_RECORDS_H
#define IR_RECORDS_H

#include <stdint.h>

/* The start of the buffer. Before a launch the host zeroes all of it but `capacity`. Records follow it. */
typedef struct {
    uint32_t capacity; /* bytes after the header */
    uint32_t used;     /* of those; past `capacity` if calls were dropped */
    uint32_t dropped;  /* calls */
    uint32_t failures; /* work-items */

    /* The first failure. Strings are offsets into the module's data. */
    uint64_t message, file;
    uint64_t work_item[3];
    uint32_t line, reserved;
} record_header;

#endif
