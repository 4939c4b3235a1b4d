/* Eight host threads launch the same kernels at once, on a shared queue and on their own.
   Each has a buffer to itself and its own arguments; all update two common buffers, named in opposite orders. */
#include "check/programs/expect.h"
#include <pthread.h>

enum { THREADS = 8, ROUNDS = 100, N = 33 };

static sy_queue *shared_queue;
static sy_buffer *common[2];

struct worker {
    pthread_t thread;
    int number, errors, data[N], before[N];
};

SY_KERNEL void add(int amount, int *data)
{
    data[sy_global_id(0)] += amount;
}

SY_KERNEL void transfer(int amount, int *from, int *to)
{
    from[sy_global_id(0)] -= amount;
    to[sy_global_id(0)] += amount;
}

static void *work(void *argument)
{
    struct worker *w = argument;
    sy_queue *own = need(sy_queue_create(NULL));
    sy_buffer *b = sy_buffer_wrap(w->data, N);
    int side = w->number % 2;
    for (int round = 1; round <= ROUNDS; round++) {
        sy_launch(round % 2 ? own : shared_queue, add, sy_range(N), w->number, sy_read_write(b));
        sy_launch(round % 3 ? own : shared_queue, transfer, sy_range(N), w->number, sy_read_write(common[side]),
                  sy_read_write(common[!side]));
        if (round % 25 == 0) {
            const int *now = need(sy_host_acquire(sy_read(b)));
            w->errors += now[N - 1] != w->before[N - 1] + round * w->number;
            sy_host_release(now);
        }
    }
    w->errors += sy_buffer_destroy(b) != SY_OK;
    w->errors += sy_queue_destroy(own) != SY_OK;
    return NULL;
}

int main(void)
{
    static struct worker workers[THREADS];
    int accounts[2][N], before[2][N], moved = 0;
    shared_queue = need(sy_queue_create(NULL));
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < N; i++)
            accounts[side][i] = before[side][i] = random_int(1, 9999);
        common[side] = sy_buffer_wrap(accounts[side], N);
    }

    for (int t = 0; t < THREADS; t++) {
        struct worker *w = &workers[t];
        w->number = t + 1;
        for (int i = 0; i < N; i++)
            w->data[i] = w->before[i] = random_int(1, 9999);
        moved += ROUNDS * (w->number % 2 ? w->number : -w->number);
        if (pthread_create(&w->thread, NULL, work, w) != 0) {
            puts("cannot start a thread");
            return 1;
        }
    }
    for (int t = 0; t < THREADS; t++) {
        struct worker *w = &workers[t];
        pthread_join(w->thread, NULL);
        EXPECT(w->errors == 0, "thread %d met %d errors", t, w->errors);
        for (int i = 0; i < N; i++)
            EXPECT(w->data[i] == w->before[i] + ROUNDS * w->number, "thread %d, element %d is wrong", t, i);
    }

    EXPECT_OK(sy_buffer_destroy(common[0]));
    EXPECT_OK(sy_buffer_destroy(common[1]));
    EXPECT_OK(sy_queue_destroy(shared_queue));
    for (int i = 0; i < N; i++)
        EXPECT(accounts[0][i] == before[0][i] + moved && accounts[1][i] == before[1][i] - moved,
               "common element %d lost an update", i);
    return verdict();
}
