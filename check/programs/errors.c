/* The error contract: each refusal reaches the handler once, the event and the queue, and changes no data.
   A failed assert marks the output bad until it is overwritten, and a wait that could never end fails instead.
   After each failure the queue still works. */
#include "check/programs/expect.h"
#include <assert.h>
#include <pthread.h>

enum { N = 64, CULPRIT = 41 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int reports;
static char message[2048];

SY_KERNEL void bump(int *counters)
{
    counters[sy_global_id(0)] += 1;
}

enum { ASSERT_LINE = __LINE__ + 4 };
SY_KERNEL void halve(const int *in, int *out)
{
    size_t i = sy_global_id(0);
    assert(in[i] % 2 == 0);
    out[i] = in[i] / 2;
}

static void record(sy_status status, const char *text, void *user)
{
    pthread_mutex_lock(&lock);
    *(int *)user += status != SY_OK;
    snprintf(message, sizeof message, "%s", text);
    pthread_mutex_unlock(&lock);
}

/* The handler has run once since the last call, with a message that holds both words. */
static void reported(const char *what, const char *word, const char *other_word)
{
    pthread_mutex_lock(&lock);
    EXPECT(reports == 1, "%s: the handler ran %d times", what, reports);
    EXPECT(strstr(message, word) && strstr(message, other_word), "%s: \"%s\" lacks \"%s\" or \"%s\"", what, message,
           word, other_word);
    reports = 0;
    pthread_mutex_unlock(&lock);
}

static void forget_reports(void)
{
    pthread_mutex_lock(&lock);
    reports = 0;
    pthread_mutex_unlock(&lock);
}

static void refused(const char *what, sy_queue *q, sy_event e, const char *kernel, const char *parameter)
{
    sy_status status = sy_wait(e);
    EXPECT(status != SY_OK, "%s: not refused", what);
    EXPECT(strstr(sy_last_error(), kernel), "%s: the last error is \"%s\"", what, sy_last_error());
    EXPECT(sy_queue_wait(q) == status, "%s: the queue does not carry the status", what);
    EXPECT(sy_queue_wait(q) == SY_OK, "%s: the status was not cleared", what);
    reported(what, kernel, parameter);
}

static void holds(const char *what, sy_buffer *b, const int *want, int plus)
{
    const int *got = need(sy_host_acquire(sy_read(b)));
    for (int i = 0; i < N; i++)
        EXPECT(got[i] == want[i] + plus, "%s: element %d is %d, not %d", what, i, got[i], want[i] + plus);
    sy_host_release(got);
}

static void refusals(sy_queue *q, sy_buffer *b, const int *values)
{
    const sy_device *device = sy_queue_device(q);
    int on_host[N] = {1};
    short narrow[2 * N] = {1};
    sy_buffer *constant = sy_buffer_wrap(values, N), *shorts = sy_buffer_wrap(narrow, 2 * N), *none = NULL;
    sy_grid all = sy_range(N);

    refused("read accessor", q, sy_launch(q, bump, all, sy_read(b)), "bump", "counters");
    refused("element size", q, sy_launch(q, bump, all, sy_read_write(shorts)), "bump", "counters");
    refused("part outside", q, sy_launch(q, bump, all, sy_read_write(b, 1, N)), "bump", "counters");
    refused("part wraps", q, sy_launch(q, bump, all, sy_read_write(b, SIZE_MAX, 2)), "bump", "counters");
    refused("const data", q, sy_launch(q, bump, all, sy_read_write(constant)), "", "");
    refused("host pointer", q, sy_launch(q, bump, all, on_host), "", "");
    refused("NULL buffer", q, sy_launch(q, bump, all, sy_read_write(none)), "", "");
    refused("copy sizes", q, sy_copy(q, sy_write(b, 1, N - 1), sy_read(constant)), "", "");

    sy_grid too_many = sy_range(2 * device->max_group_size);
    sy_grid big_group = sy_nd_range(too_many, too_many), ragged = sy_nd_range(all, sy_range(48));
    sy_grid big_local = sy_nd_range(all, all, device->local_bytes + 1);
    refused("group size", q, sy_launch(q, bump, big_group, sy_read_write(b)), "bump", "");
    refused("local memory", q, sy_launch(q, bump, big_local, sy_read_write(b)), "bump", "");
    refused("ragged groups", q, sy_launch(q, bump, ragged, sy_read_write(b)), "", "");

    sy_queue *no_queue = sy_queue_create("abacus");
    EXPECT(no_queue == NULL, "an unknown selector gave a queue");
    reported("unknown selector", "cpu", "");
    EXPECT(sy_wait(sy_launch(no_queue, bump, all, sy_read_write(b))) != SY_OK, "a NULL queue took a launch");
    reported("NULL queue", "", "");

    EXPECT_OK(sy_buffer_destroy(constant));
    EXPECT_OK(sy_buffer_destroy(shorts));
    holds("after the refusals", b, values, 0);
    EXPECT(on_host[0] == 1 && narrow[0] == 1, "a refused command changed data");
}

static void bad_data(sy_queue *q, sy_buffer *b, const int *values)
{
    char place[32], item[16];
    snprintf(place, sizeof place, "%d", ASSERT_LINE);
    snprintf(item, sizeof item, "%d", CULPRIT);
    sy_buffer *out = sy_buffer_new(int, N);

    EXPECT_STATUS(sy_wait(sy_launch(q, halve, sy_range(N), sy_read(b), sy_overwrite(out))), SY_KERNEL_FAULT);
    EXPECT(strstr(sy_last_error(), "errors.c"), "\"%s\" names no file", sy_last_error());
    EXPECT_STATUS(sy_queue_wait(q), SY_KERNEL_FAULT);
    reported("assert", place, item);

    EXPECT(sy_host_acquire(sy_read(out)) == NULL, "the host could read bad data");
    EXPECT(sy_wait(sy_launch(q, bump, sy_range(N), sy_read_write(out))) != SY_OK, "a kernel could read bad data");
    EXPECT(sy_queue_wait(q) != SY_OK, "the queue missed the read of bad data");
    forget_reports();

    sy_copy(q, sy_overwrite(out), sy_read(b)); /* the input was only read, so it is still good */
    sy_launch(q, bump, sy_range(N), sy_read_write(out));
    holds("overwritten", out, values, 1);
    EXPECT_OK(sy_queue_wait(q));
    EXPECT_OK(sy_buffer_destroy(out));
}

static void self_deadlock(sy_queue *q, sy_buffer *b, const int *values)
{
    const int *held = need(sy_host_acquire(sy_read(b)));
    sy_event e = sy_launch(q, bump, sy_range(N), sy_read_write(b));
    EXPECT_STATUS(sy_wait(e), SY_INVALID);
    reported("waiting for the event", "", "");
    EXPECT_STATUS(sy_queue_wait(q), SY_INVALID);
    reported("waiting for the queue", "", "");
    EXPECT(held[0] == values[0], "a held command ran");
    sy_host_release(held);

    EXPECT_OK(sy_wait(e)); /* the waits failed, not the command */
    holds("after the release", b, values, 1);
}

int main(void)
{
    int values[N], data[N];
    for (int i = 0; i < N; i++)
        data[i] = values[i] = 2 * random_int(1, 9999) + (i == CULPRIT);
    sy_set_error_handler(record, &reports);
    sy_queue *q = need(sy_queue_create(NULL));
    sy_buffer *b = sy_buffer_wrap(data, N);

    refusals(q, b, values);
    bad_data(q, b, values);
    self_deadlock(q, b, values);

    EXPECT_OK(sy_buffer_destroy(b));
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
