/* judge LESSON: calls an exercise's solve() at several sizes, and compares with plain C. ./grade links and runs it. */
#include "course.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

/* Each gives element i of the right answer. */

static int fahrenheit(const int *in, int n, int i)
{
    (void)n;
    return in[i] * 9 / 5 + 32;
}

static int mirrored(const int *in, int n, int i)
{
    return in[i / n * n + n - 1 - i % n];
}

static int doubled_or_negated(const int *in, int n, int i)
{
    return i < n / 2 ? 2 * in[i] : -in[i];
}

static int sum_between(const int *in, int n, int first, int last)
{
    int sum = 0;
    for (int i = first < 0 ? 0 : first; i <= last && i < n; i++)
        sum += in[i];
    return sum;
}

static int window_sum(const int *in, int n, int i)
{
    return sum_between(in, n, i - 4, i + 4);
}

static int bin_count(const int *in, int n, int bin)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        count += (in[i] & 15) == bin;
    return count;
}

static int greatest(const int *in, int n, int i)
{
    int most = in[i];
    while (++i < n)
        most = in[i] > most ? in[i] : most;
    return most;
}

static int running_sum(const int *in, int n, int i)
{
    return sum_between(in, n, 0, i);
}

static int row_sum(const int *in, int n, int row)
{
    return sum_between(&in[row * n], n, 0, n);
}

static int turned(const int *in, int n, int i)
{
    return in[(n - 1 - i % n) * n + i / n];
}

static int difference(const int *in, int n, int i)
{
    (void)n;
    return in[i + 1] - in[i];
}

static int positive_count(const int *in, int n, int i)
{
    int count = 0;
    for (; i < n; i++)
        count += in[i] > 0;
    return count;
}

enum { SIZES = 3, RUBBISH = 123456789 };

static const struct exercise {
    int (*answer)(const int *in, int n, int i);
    int sizes[SIZES];
    enum { ROW, SQUARE } shape;
    int out_count[3]; /* so many, plus so many times n, plus so many times n squared */
} exercises[] = {
    {fahrenheit, {1, 10, 1000}, ROW, {0, 1}},
    {mirrored, {1, 16, 50}, SQUARE, {0, 0, 1}},
    {doubled_or_negated, {2, 11, 1000}, ROW, {0, 1}},
    {window_sum, {3, 64, 1000}, ROW, {0, 1}},
    {bin_count, {5, 64, 1000}, ROW, {16}},
    {greatest, {1, 64, 1000}, ROW, {1}},
    {running_sum, {1, 128, 4000}, ROW, {0, 1}},
    {row_sum, {32, 96, 128}, SQUARE, {0, 1}},
    {turned, {32, 64, 96}, SQUARE, {0, 0, 1}},
    {difference, {3, 10, 1000}, ROW, {-1, 1}},
    {positive_count, {1, 45, 1000}, ROW, {1}},
};

static bool is_solved(sy_queue *q, const struct exercise *exercise, int n)
{
    int in_count = exercise->shape == SQUARE ? n * n : n;
    int out_count = exercise->out_count[0] + exercise->out_count[1] * n + exercise->out_count[2] * n * n;
    int *in = calloc(in_count, sizeof *in), *out = calloc(out_count, sizeof *out);
    if (!in || !out)
        errx(2, "out of memory");
    for (unsigned i = 0; i < (unsigned)in_count; i++)
        in[i] = (int)((i * i * 2654435761u + 959) % 1999) - 999;
    for (int i = 0; i < out_count; i++)
        out[i] = RUBBISH;

    sy_buffer *in_buffer = sy_buffer_wrap((const int *)in, in_count), *out_buffer = sy_buffer_wrap(out, out_count);
    solve(q, in_buffer, out_buffer, n);
    bool is_right = sy_queue_wait(q) == SY_OK;
    sy_buffer_destroy(in_buffer);
    is_right &= sy_buffer_destroy(out_buffer) == SY_OK;
    if (!is_right)
        printf("With n = %d, a command failed.\n", n);

    for (int i = 0; is_right && i < out_count; i++) {
        int expected = exercise->answer(in, n, i);
        is_right = out[i] == expected;
        if (!is_right && out[i] == RUBBISH)
            printf("With n = %d, out[%d] was not written, and should be %d.\n", n, i, expected);
        else if (!is_right)
            printf("With n = %d, out[%d] is %d, and should be %d.\n", n, i, out[i], expected);
    }
    free(in);
    free(out);
    return is_right;
}

int main(int argc, char **argv)
{
    size_t lesson = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (lesson - 1 >= sizeof exercises / sizeof *exercises)
        errx(2, "usage: judge LESSON");
    sy_queue *q = sy_queue_create(NULL);
    bool is_right = q;
    for (int i = 0; is_right && i < SIZES; i++)
        is_right = is_solved(q, &exercises[lesson - 1], exercises[lesson - 1].sizes[i]);
    return sy_queue_destroy(q) != SY_OK || !is_right;
}
