/* The start and the end of recording. */
#ifndef TRACE_RECORD_H
#define TRACE_RECORD_H

#include "lib/trace/journal.h"

void record_start(void);
/* Locked. Nothing is added to the journal afterwards. */
struct journal *record_finish(void);

#endif
