/* Copies and fills of sizes that take other paths than small ones: staged, in slices, or from memory that is used
   again. Sizes and addresses are ragged, and the bytes on both sides must stay as they were. */
#include "check/programs/expect.h"

enum { MOST = (40 << 20) + 12345, EDGE = 3, ROOM = MOST + 2 * EDGE };

typedef struct {
    unsigned char bytes[37];
} odd_element;

static void round_trips(sy_queue *q, const unsigned char *source, unsigned char *back)
{
    static const size_t sizes[] = {MOST, (9 << 20) - 1, 4 << 20, 1};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        size_t bytes = sizes[i];
        unsigned char *there = need(sy_malloc_device(q, bytes + 2 * EDGE));
        sy_memset(q, there, (int)i, bytes + 2 * EDGE);
        sy_memcpy(q, there + EDGE, source + i, bytes);
        back[bytes + 2 * EDGE] = 0x7b;
        EXPECT_OK(sy_wait(sy_memcpy(q, back, there, bytes + 2 * EDGE)));
        EXPECT(memcmp(back + EDGE, source + i, bytes) == 0, "%zu bytes came back changed", bytes);
        EXPECT(back[EDGE - 1] == i && back[EDGE + bytes] == i && back[bytes + 2 * EDGE] == 0x7b,
               "a copy of %zu bytes went too far", bytes);
        sy_free(q, there);
    }
}

static void through_buffers(sy_queue *q, const unsigned char *source, unsigned char *back)
{
    poison(back, ROOM);
    sy_buffer *from = sy_buffer_wrap(source, MOST), *to = sy_buffer_wrap(back, ROOM);
    sy_buffer *temporary = sy_buffer_new(unsigned char, MOST);
    sy_copy(q, sy_overwrite(temporary), sy_read(from));
    sy_copy(q, sy_overwrite(to, EDGE, MOST), sy_read(temporary));
    sy_buffer_release(temporary);
    EXPECT_OK(sy_buffer_destroy(to));
    EXPECT_OK(sy_buffer_destroy(from));
    EXPECT(memcmp(back + EDGE, source, MOST) == 0, "the buffer came back changed");
    EXPECT(back[EDGE - 1] == 0x7b && back[EDGE + MOST] == 0x7b, "the copy went too far");
}

static void odd_fill(sy_queue *q, const unsigned char *source)
{
    enum { ELEMENTS = 30011 };
    sy_buffer *b = sy_buffer_new(odd_element, ELEMENTS);
    sy_fill(q, sy_overwrite(b), source);
    sy_fill(q, sy_overwrite(b, 1, ELEMENTS - 2), source + 1);
    const odd_element *got = need(sy_host_acquire(sy_read(b)));
    for (int i = 0; i < ELEMENTS; i++)
        EXPECT(memcmp(&got[i], source + (i > 0 && i < ELEMENTS - 1), sizeof *got) == 0, "element %d is wrong", i);
    sy_host_release(got);
    EXPECT_OK(sy_buffer_destroy(b));
}

SY_KERNEL void fill_with_places(uint32_t *data)
{
    data[sy_global_id(0)] = (uint32_t)sy_global_id(0) * 2654435761U;
}

int main(void)
{
    sy_queue *q = need(sy_queue_create(NULL));
    unsigned char *source = need(malloc(ROOM + 4)), *back = need(malloc(ROOM + 4));
    size_t words = ROOM / sizeof(uint32_t) + 1;
    sy_buffer *made = sy_buffer_wrap((uint32_t *)source, words);
    sy_launch(q, fill_with_places, sy_range(words), sy_overwrite(made));
    EXPECT_OK(sy_buffer_destroy(made));
    for (uint32_t i = 0; i < words; i++)
        EXPECT(((uint32_t *)source)[i] == i * 2654435761U, "word %u is wrong", i);

    round_trips(q, source, back);
    through_buffers(q, source, back);
    odd_fill(q, source);
    EXPECT_OK(sy_queue_destroy(q));
    free(source);
    free(back);
    return verdict();
}
