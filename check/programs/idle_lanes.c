/* A work-item that a guard keeps out neither touches memory nor traps. Each buffer ends at an unmapped page, and the
   CPU works on wrapped, aligned data in place. */
#include "expect.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ITEMS = 512, SKIPPED = 13, USED = 256 };

/* Work-items from SKIPPED on own the elements, so the last one is in the middle of any vector. */
SY_KERNEL void guarded(const int *numbers, const short *shorts, const int *divisors, const int *nowhere, int *counts,
                       long *results)
{
    int i = (int)sy_global_id(0) - SKIPPED;
    if (i < 0 || i >= USED)
        return;
    long result = numbers[i] + shorts[2 * i + 1] + numbers[USED - 1 - i];
    for (int k = i; k < USED; k += 50)
        result += numbers[k];
    if (divisors[i] != 0 && divisors[i] != -1)
        result += INT_MIN / divisors[i] + LONG_MIN % divisors[i];
    if (numbers[i] < 0)
        result += *nowhere + 100 / divisors[0];
    sy_atomic_add(&counts[i], 1);
    results[i] = result;
}

/* An index that wraps is not consecutive, however it starts. */
static int wrapped_sum(const int *numbers, unsigned start, unsigned i)
{
    return numbers[(unsigned char)(start + i)] + 3 * numbers[(signed char)(start + i) + 128] +
           5 * numbers[(start + i) & 63];
}

SY_KERNEL void wrapping(const int *numbers, unsigned start, int *results)
{
    results[sy_global_id(0)] = wrapped_sum(numbers, start, sy_global_id(0));
}

static void *before_unmapped_page(size_t bytes)
{
    size_t page = sysconf(_SC_PAGESIZE), mapped = sy_round_up(bytes, page);
    char *start = mmap(NULL, mapped + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    need(start == MAP_FAILED || mprotect(start + mapped, page, PROT_NONE) != 0 ? NULL : start);
    return start + mapped - bytes;
}

static void check_guarded(sy_queue *q, const int *numbers, sy_buffer *number_buffer)
{
    short *shorts = before_unmapped_page(2 * USED * sizeof *shorts);
    int *divisors = before_unmapped_page(USED * sizeof *divisors),
        *counts = before_unmapped_page(USED * sizeof *counts);
    long *results = before_unmapped_page(USED * sizeof *results);
    for (int i = 0; i < USED; i++) {
        shorts[2 * i + 1] = (short)random_u32();
        divisors[i] = i ? random_int(-2, 2) : 0;
    }
    sy_buffer *buffers[] = {sy_buffer_wrap(shorts, 2 * USED), sy_buffer_wrap(divisors, USED),
                            sy_buffer_wrap(counts, USED), sy_buffer_wrap(results, USED)};
    sy_launch(q, guarded, sy_range(ITEMS), sy_read(number_buffer), sy_read(buffers[0]), sy_read(buffers[1]), NULL,
              sy_read_write(buffers[2]), sy_overwrite(buffers[3]));
    for (size_t i = 0; i < COUNT(buffers); i++)
        EXPECT_OK(sy_buffer_destroy(buffers[i]));

    for (int i = 0; i < USED; i++) {
        long want = numbers[i] + shorts[2 * i + 1] + numbers[USED - 1 - i];
        for (int k = i; k < USED; k += 50)
            want += numbers[k];
        if (divisors[i] != 0 && divisors[i] != -1)
            want += INT_MIN / divisors[i] + LONG_MIN % divisors[i];
        EXPECT(results[i] == want && counts[i] == 1, "element %d is %ld, not %ld, after %d visits", i, results[i], want,
               counts[i]);
    }
}

static void check_wrapping(sy_queue *q, const int *numbers, sy_buffer *number_buffer)
{
    int results[ITEMS] = {0};
    unsigned start = UINT_MAX - 2;
    sy_buffer *result_buffer = sy_buffer_wrap(results, ITEMS);
    sy_launch(q, wrapping, sy_range(ITEMS), sy_read(number_buffer), start, sy_overwrite(result_buffer));
    EXPECT_OK(sy_buffer_destroy(result_buffer));
    for (unsigned i = 0; i < ITEMS; i++) {
        int want = wrapped_sum(numbers, start, i);
        EXPECT(results[i] == want, "wrapped element %u is %d, not %d", i, results[i], want);
    }
}

int main(void)
{
    sy_queue *q = need(sy_queue_create(NULL));
    int *numbers = before_unmapped_page(USED * sizeof *numbers);
    for (int i = 0; i < USED; i++)
        numbers[i] = random_int(0, 1000000);
    sy_buffer *number_buffer = sy_buffer_wrap((const int *)numbers, USED);
    check_guarded(q, numbers, number_buffer);
    check_wrapping(q, numbers, number_buffer);
    EXPECT_OK(sy_buffer_destroy(number_buffer));
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
