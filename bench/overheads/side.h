/* What the timer asks of each side of the comparison of overheads. A side that cannot go on exits. */
#ifndef BENCH_OVERHEADS_SIDE_H
#define BENCH_OVERHEADS_SIDE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a counter on the device, which starts at 0. */
void side_open(void);
/* Launches a kernel that adds 1 to it. */
void side_launch(void);
/* Waits for it. */
int side_read_counter(void);

/* Records that many launches as a graph. */
void side_record(int launches);
void side_replay(void);

void *side_allocate(size_t bytes);
void side_free(void *memory);
/* Between the device and ordinary memory; it finishes before it returns. */
void side_copy(void *to, const void *from, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
