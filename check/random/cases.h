/* A test case is a kernel with its buffers and a few launches. */
#ifndef RANDOM_CASES_H
#define RANDOM_CASES_H

#include <scythe.h>

enum { MOST_BUFFERS = 12, MOST_ROUNDS = 4, MOST_GROUP_ITEMS = 640 };

typedef struct {
    const char *name;
    size_t count, element_size;
    size_t float_size; /* of the floats that the elements are made of; 0 for integers */
} test_buffer;

typedef struct test_case test_case;

typedef struct {
    const test_case *test;
    unsigned round;
    void *data[MOST_BUFFERS];
    sy_queue *queue; /* in a pack only, like `buffers` */
    sy_buffer *buffers[MOST_BUFFERS];
} test_run;

struct test_case {
    unsigned seed, round_count, buffer_count;
    /* In a pack this submits the round's launch; in the reference it runs one work-item of it. */
    void (*launch)(const test_run *on);
    sy_grid grids[MOST_ROUNDS];
    test_buffer buffers[MOST_BUFFERS];
};

/* From the generated source; NULL ends the list. */
extern const test_case *const test_cases[];
/* From the reference: the digest of each case's buffers. */
extern const uint64_t test_answers[][MOST_BUFFERS];

/* Allocates the buffers' data, with contents that the seed decides. */
test_run start_run(const test_case *test);
void end_run(test_run *run);
/* Every NaN counts as the same, here and in print_buffers. */
uint64_t digest_buffer(const test_run *run, unsigned index);
/* One line an element, for diff. */
void print_buffers(const test_run *run);

/* SplitMix64. */
static inline uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

#endif
