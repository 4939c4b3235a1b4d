/* The trace's texts. Names come from the user's program and from drivers, and may hold any bytes. */
#ifndef TRACE_TEXT_H
#define TRACE_TEXT_H

#include "lib/trace/journal.h"

/* A lasting copy, the same for equal texts, with \xNN for each byte that is a control character or is not UTF-8. NULL
   if there is no memory. Locked. */
__attribute__((format(printf, 1, 2))) const char *text_keep(const char *format, ...);

/* Short texts that are returned by value. No locale changes them. */
struct phrase {
    char text[128];
};

struct phrase phrase_of_bytes(size_t bytes);
struct phrase phrase_of_time(int64_t nanoseconds);
struct phrase phrase_of_grid(const struct span *kernel);
/* What follows a buffer's name: "#2" or "#2[16:48]". */
struct phrase phrase_of_part(const struct part *part);

const char *text_of_buffer(const struct part *part);
const char *text_of_mode(sy_access mode);

#endif
