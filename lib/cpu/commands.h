/* The CPU devices' commands. The calls are those of lib/backend.h; a program is a cpu_program. */
#ifndef CPU_COMMANDS_H
#define CPU_COMMANDS_H

#include "lib/backend.h"

bool cpu_launch(stream *line, program *compiled, const launch *grid, fault *why);
bool cpu_copy(stream *line, place to, place from, size_t bytes, fault *why);
bool cpu_fill(stream *line, place to, size_t bytes, const void *pattern, size_t pattern_bytes, fault *why);

#endif
