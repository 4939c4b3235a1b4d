/* The data of a test case, before and after it runs. Both the reference and the pack link this. */
#include "check/random/cases.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

/* Buffers are filled and compared in pieces: a float, or the largest word that divides an element. */
static size_t piece_size(const test_buffer *buffer)
{
    size_t sizes = buffer->element_size | sizeof(uint64_t);
    return buffer->float_size ? buffer->float_size : sizes & -sizes;
}

/* Floats are small multiples of a half, so that sums are exact in any order. Integers lean towards the edges. */
static void fill_piece(void *piece, const test_buffer *buffer, uint64_t random)
{
    double number = ((int)(random % 257) - 128) / 2.0;
    uint64_t sign = UINT64_C(1) << (8 * piece_size(buffer) - 1), near = (random >> 8) % 9 - 4;
    uint64_t word = random % 8 == 0 ? near : random % 16 == 1 ? sign + near : random >> 7 ^ random << 32;

    if (buffer->float_size == sizeof(sy_half))
        *(sy_half *)piece = (sy_half)number;
    else if (buffer->float_size == sizeof(float))
        *(float *)piece = (float)number;
    else if (buffer->float_size == sizeof(double))
        *(double *)piece = number;
    else
        memcpy(piece, &word, piece_size(buffer));
}

static uint64_t read_piece(const test_run *run, unsigned index, size_t offset)
{
    const test_buffer *buffer = &run->test->buffers[index];
    uint64_t bits = 0;
    memcpy(&bits, (char *)run->data[index] + offset, piece_size(buffer));
    if (!buffer->float_size)
        return bits;

    uint64_t infinity = buffer->float_size == 2 ? 0x7c00 : buffer->float_size == 4 ? 0x7f800000 : 0x7ff0000000000000;
    uint64_t magnitude = UINT64_MAX >> (65 - 8 * buffer->float_size);
    return (bits & magnitude) > infinity ? magnitude : bits;
}

test_run start_run(const test_case *test)
{
    test_run run = {.test = test};
    uint64_t state = test->seed;
    for (unsigned i = 0; i < test->buffer_count; i++) {
        const test_buffer *buffer = &test->buffers[i];
        size_t bytes = buffer->count * buffer->element_size;
        run.data[i] = aligned_alloc(ALIGNMENT, sy_round_up(bytes, ALIGNMENT));
        if (!run.data[i])
            abort();
        for (size_t offset = 0; offset < bytes; offset += piece_size(buffer))
            fill_piece((char *)run.data[i] + offset, buffer, next_random(&state));
    }
    return run;
}

void end_run(test_run *run)
{
    for (unsigned i = 0; i < run->test->buffer_count; i++)
        free(run->data[i]);
}

uint64_t digest_buffer(const test_run *run, unsigned index)
{
    const test_buffer *buffer = &run->test->buffers[index];
    uint64_t digest = 0;
    for (size_t offset = 0; offset < buffer->count * buffer->element_size; offset += piece_size(buffer)) {
        digest ^= read_piece(run, index, offset);
        digest = next_random(&digest);
    }
    return digest;
}

void print_buffers(const test_run *run)
{
    for (unsigned i = 0; i < run->test->buffer_count; i++) {
        const test_buffer *buffer = &run->test->buffers[i];
        for (size_t element = 0; element < buffer->count; element++) {
            printf("seed %u: %s[%zu] =", run->test->seed, buffer->name, element);
            for (size_t offset = 0; offset < buffer->element_size; offset += piece_size(buffer))
                printf(" %" PRIx64, read_piece(run, i, element * buffer->element_size + offset));
            putchar('\n');
        }
    }
}
