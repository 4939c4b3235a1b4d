/* Parts of buffers at odd element offsets: the kernel's pointer points at the part, and the rest is untouched.
   Accessors of one launch overlap and must alias; sy_copy, sy_fill and the host take parts too.
   A byte buffer is wrapped at an odd address. */
#include "check/programs/expect.h"

enum { N = 1001 };

SY_KERNEL void negate(int *part)
{
    part[sy_global_id(0)] *= -1;
}

/* `wide` starts 3 elements before `narrow`: a store through one shows through the other. */
SY_KERNEL void aliased(int *wide, const int *narrow, int *seen)
{
    size_t i = sy_global_id(0);
    int before = narrow[i];
    wide[i + 3] = before + 5;
    seen[i] = narrow[i] - before;
}

/* Two writing parts that interleave. */
SY_KERNEL void interleave(int *even, int *odd)
{
    size_t i = sy_global_id(0);
    even[2 * i] += 100;
    odd[2 * i] -= 100;
}

SY_KERNEL void invert(uint8_t *bytes)
{
    bytes[sy_global_id(0)] ^= 0xff;
}

int main(void)
{
    static int data[N], want[N];
    _Alignas(8) uint8_t bytes[100], want_bytes[100];
    for (int i = 0; i < N; i++)
        data[i] = want[i] = random_int(1, 99999);
    for (int i = 0; i < 100; i++)
        bytes[i] = want_bytes[i] = random_int(1, 255);
    sy_queue *q = need(sy_queue_create(NULL));
    sy_buffer *b = sy_buffer_wrap(data, N), *bb = sy_buffer_wrap(bytes + 1, 98);

    static const int parts[][2] = {{7, 3}, {1, 129}, {65, 500}, {N - 1, 1}, {333, 0}};
    for (size_t p = 0; p < COUNT(parts); p++) {
        int first = parts[p][0], count = parts[p][1];
        sy_launch(q, negate, sy_range(count), sy_read_write(b, first, count));
        for (int i = first; i < first + count; i++)
            want[i] = -want[i];
    }

    sy_launch(q, aliased, sy_range(51), sy_read_write(b, 100, 54), sy_read(b, 103, 51), sy_overwrite(b, 901, 51));
    for (int i = 0; i < 51; i++) {
        want[103 + i] += 5;
        want[901 + i] = 5;
    }

    sy_launch(q, interleave, sy_range(20), sy_read_write(b, 141, 39), sy_read_write(b, 142, 39));
    for (int i = 0; i < 40; i++)
        want[141 + i] += i % 2 ? -100 : 100;

    static const int mark = 0x01020304;
    sy_copy(q, sy_overwrite(b, 611, 77), sy_read(b, 119, 77));
    sy_fill(q, sy_write(b, 675, 31), &mark);
    memcpy(want + 611, want + 119, 77 * sizeof(int));
    for (int i = 675; i < 706; i++)
        want[i] = mark;

    int *part = need(sy_host_acquire(sy_read_write(b, 669, 9)));
    for (int i = 0; i < 9; i++) {
        EXPECT(part[i] == want[669 + i], "the host's element %d is %d, not %d", i, part[i], want[669 + i]);
        part[i] = i + 1;
        want[669 + i] = i < 5 ? i + 1 : -(i + 1);
    }
    sy_host_release(part);
    sy_launch(q, negate, sy_range(4), sy_read_write(b, 674, 4));

    sy_launch(q, invert, sy_range(13), sy_read_write(bb, 5, 13));
    for (int i = 6; i < 19; i++)
        want_bytes[i] = 255 - want_bytes[i];

    EXPECT_OK(sy_buffer_destroy(b));
    EXPECT_OK(sy_buffer_destroy(bb));
    EXPECT_OK(sy_queue_destroy(q));
    for (int i = 0; i < N; i++)
        EXPECT(data[i] == want[i], "data[%d] is %d, not %d", i, data[i], want[i]);
    for (int i = 0; i < 100; i++)
        EXPECT(bytes[i] == want_bytes[i], "bytes[%d] is %d, not %d", i, bytes[i], want_bytes[i]);
    return verdict();
}
