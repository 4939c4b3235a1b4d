/* A forked child's calls end promptly. The program returns from main with work in flight, and an exit handler that was
   set before any device was opened finishes that work and has another kernel compiled. */
#include "check/programs/expect.h"
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 16, ROUNDS = 50 };

static sy_queue *q;
static sy_buffer *counts;

SY_KERNEL void add(int amount, int *data)
{
    data[sy_global_id(0)] += amount;
}

SY_KERNEL void negate(int *data)
{
    data[sy_global_id(0)] *= -1;
}

static void ignore(sy_status status, const char *message, void *user)
{
    (void)status, (void)message, (void)user;
}

static void expect_counts(int want)
{
    const int *got = need(sy_host_acquire(sy_read(counts)));
    for (int i = 0; i < N; i++)
        EXPECT(got[i] == want, "element %d is %d, not %d", i, got[i], want);
    sy_host_release(got);
}

static void finish(void)
{
    expect_counts(2 * ROUNDS);
    sy_queue *late = need(sy_queue_create(NULL));
    sy_launch(late, negate, sy_range(N), sy_read_write(counts));
    expect_counts(-2 * ROUNDS);
    EXPECT_OK(sy_queue_destroy(late));
    sy_launch(q, add, sy_range(N), 1, sy_read_write(counts));
    if (verdict() != 0) {
        fflush(stdout);
        _exit(1);
    }
}

static void submit_rounds(void)
{
    for (int round = 0; round < ROUNDS; round++)
        sy_launch(q, add, sy_range(N), 1, sy_read_write(counts));
}

static int run_child(void)
{
    sy_set_error_handler(ignore, NULL);
    sy_status launched = sy_wait(sy_launch(q, add, sy_range(N), 1, sy_read_write(counts)));
    bool says_why = strstr(sy_last_error(), "fork") != NULL;
    return launched == SY_BACKEND_FAILED && says_why && sy_queue_wait(q) == launched && !sy_queue_create("cpu") &&
                   !sy_host_acquire(sy_read(counts)) && sy_device_count() > 0
               ? 0
               : 1;
}

int main(void)
{
    atexit(finish);
    q = need(sy_queue_create(NULL));
    counts = need(sy_buffer_new(int, N));
    sy_fill(q, sy_overwrite(counts), &(int){0});
    submit_rounds();

    pid_t child = fork();
    if (child == 0)
        _exit(run_child());
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0, "the child ended with status %#x", status);

    submit_rounds();
    return 0;
}
