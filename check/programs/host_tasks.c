/* Host tasks take their turn between kernels and get their accessors' data, parts included.
   Submission does not wait: the first task blocks until everything else has been submitted.
   sy_queue_after orders tasks that share no buffer, a timed command reports its time, and stamps
   enclose what lies between them. */
#include "check/programs/expect.h"
#include <pthread.h>
#include <unistd.h>

enum { N = 300, FIRST = 17, PART = 101 };

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

SY_KERNEL void triple(int *data)
{
    data[sy_global_id(0)] *= 3;
}

static void produce(void *user, void *const data[])
{
    pthread_mutex_lock(&gate);
    memcpy(data[0], user, N * sizeof(int));
    pthread_mutex_unlock(&gate);
}

static void running_sum(void *user, void *const data[])
{
    const int *from = data[0];
    int *to = data[1], *total = user;
    for (int i = 0; i < PART; i++)
        to[i] = *total += from[i];
}

static void double_total(void *user, void *const data[])
{
    (void)data;
    *(int *)user *= 2;
}

static void pause_briefly(void *user, void *const data[])
{
    (void)user, (void)data;
    usleep(20000);
}

static void stamps(sy_queue *q, sy_queue *other)
{
    sy_event before = sy_queue_stamp(q);
    sy_queue_after(other, sy_host_task(q, pause_briefly, NULL));
    sy_event after = sy_queue_stamp(other);
    double end = sy_event_seconds(after), start = sy_event_seconds(before);
    EXPECT(start >= 0 && end - start > 0.019 && end - start < 60, "the stamps read %f and %f", start, end);
}

int main(void)
{
    int source[N], sums[PART], total = 5;
    for (int i = 0; i < N; i++)
        source[i] = random_int(1, 999);
    poison(sums, sizeof sums);
    sy_queue *q = need(sy_queue_create(NULL)), *other = need(sy_queue_create(NULL));
    sy_buffer *b = sy_buffer_new(int, N), *bs = sy_buffer_wrap(sums, PART);

    pthread_mutex_lock(&gate);
    sy_host_task(q, produce, source, sy_overwrite(b));
    sy_event untimed = sy_launch(q, triple, sy_range(N), sy_read_write(b));
    sy_event summed = sy_host_task(q, running_sum, &total, sy_read(b, FIRST, PART), sy_write(bs));
    sy_queue_after(other, summed);
    sy_event doubled = sy_host_task(other, double_total, &total);
    sy_queue_set_timing(q, true);
    sy_event timed = sy_launch(q, triple, sy_range(PART), sy_read_write(bs));
    pthread_mutex_unlock(&gate);

    EXPECT_OK(sy_wait(doubled));
    EXPECT_OK(sy_wait(doubled)); /* an event can be waited for again */
    int got_total = total;
    double seconds = sy_event_seconds(timed);
    EXPECT(seconds >= 0 && seconds < 60, "a timed command took %g s", seconds);
    EXPECT(sy_event_seconds(untimed) < 0, "an untimed command has a time");
    stamps(other, q);
    EXPECT_OK(sy_buffer_destroy(b));
    EXPECT_OK(sy_buffer_destroy(bs));
    EXPECT_OK(sy_queue_destroy(other));
    EXPECT_OK(sy_queue_destroy(q));

    int want = 5;
    for (int i = 0; i < PART; i++) {
        want += 3 * source[FIRST + i];
        EXPECT(sums[i] == 3 * want, "sums[%d] is %d, not %d", i, sums[i], 3 * want);
    }
    EXPECT(got_total == 2 * want, "the total is %d, not %d", got_total, 2 * want);
    return verdict();
}
