/* traced SCENE: programs for trace.sh to trace. Those that succeed say nothing. */
#include <scythe.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 64 };

static sy_queue *q;

SY_KERNEL static void source(int *first)
{
    first[sy_global_id(0)] = 1;
}

SY_KERNEL static void left(const int *in, int *halves)
{
    halves[sy_global_id(0)] = in[sy_global_id(0)] + 1;
}

SY_KERNEL static void right(const int *in, int *halves)
{
    halves[sy_global_id(0)] = in[sy_global_id(0)] * 3;
}

SY_KERNEL static void größe(const int *in, int *first)
{
    first[sy_global_id(0)] = in[sy_global_id(0)];
}

SY_KERNEL static void fails(void)
{
    sy_fail("<b>\"quoted\" \\N &amp; \t \xff \xc0\xaf \xed\xa0\x80 é");
}

static void rest(void *user, void *const data[])
{
    (void)user;
    (void)data;
    usleep(2000);
}

/* Each command has retired before the next is submitted, if `is_slow`. */
static void diamond(bool is_slow)
{
    sy_buffer *a = sy_buffer_new(int, COUNT), *b = sy_buffer_new(int, COUNT);
#define STEP(command) (is_slow ? (void)sy_wait(command) : (void)(command))
    STEP(sy_launch(q, source, sy_range(COUNT), sy_overwrite(a)));
    STEP(sy_launch(q, left, sy_range(COUNT / 2), sy_read(a), sy_overwrite(b, 0, COUNT / 2)));
    STEP(sy_launch(q, right, sy_range(COUNT / 2), sy_read(a), sy_overwrite(b, COUNT / 2, COUNT / 2)));
    STEP(sy_launch(q, größe, sy_range(COUNT), sy_read(b), sy_overwrite(a)));
    STEP(sy_host_task(q, rest, NULL));

    /* These two overlap without nesting. */
    const int *one = sy_host_acquire(sy_read(a)), *other = sy_host_acquire(sy_read(b));
    if (one[0] != 2 || other[COUNT - 1] != 3)
        exit(1);
    sy_host_release(one);
    sy_host_release(other);
    sy_buffer_destroy(a);
    sy_buffer_destroy(b);
}

static void submit_at_exit(void)
{
    sy_launch(q, source, sy_range(COUNT), sy_overwrite(sy_buffer_new(int, COUNT)));
}

static void fork_and_move(void)
{
    if (fork() == 0)
        exit(0);
    wait(NULL);
    if (chdir("/") != 0)
        exit(1);
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    if (strcmp(scene, "leaving") == 0)
        atexit(submit_at_exit);
    q = sy_queue_create(NULL);
    if (strcmp(scene, "fast") == 0 || strcmp(scene, "slow") == 0)
        diamond(strcmp(scene, "slow") == 0);
    else if (strcmp(scene, "failing") == 0)
        return sy_wait(sy_launch(q, fails, sy_range(1))) != SY_KERNEL_FAULT;
    else if (strcmp(scene, "leaving") == 0)
        fork_and_move();
    else if (strcmp(scene, "long") == 0)
        for (int i = 0; i < 400; i++)
            sy_queue_mark(q);
    else if (strcmp(scene, "waiting") == 0)
        for (int i = 0; i < 50; i++)
            sy_wait(sy_host_task(q, rest, NULL));
    return 0;
}
