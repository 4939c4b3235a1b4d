/* Random commands on parts of buffers, across queues, devices and threads, against doing them one by one. */
#include "check/runtime/rig.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, BUFFERS = 3, QUEUES = 4, SHARE = 48, COMMANDS = 1500, FORBIDDEN = 7 };

/* The threads use the same queues and buffers, but each has its own SHARE elements of every buffer. */
static sy_queue *queues[QUEUES];
static sy_buffer *buffers[BUFFERS];

typedef struct {
    pthread_t thread;
    unsigned state;
    size_t base;
    uint32_t values[BUFFERS][SHARE];
    bool is_bad[BUFFERS][SHARE];
    size_t mistakes;
} model;

typedef struct {
    sy_buffer *buffer;
    size_t first, count;
    uint32_t *values;
    bool *is_bad;
} part;

#define ACCESS(mode, p) mode((p).buffer, (p).first, (p).count)

static size_t below(model *m, size_t limit)
{
    return rand_r(&m->state) % limit;
}

static part pick_part(model *m, size_t which, size_t count)
{
    size_t first = below(m, SHARE - count + 1);
    return (part){buffers[which], m->base + first, count, &m->values[which][first], &m->is_bad[which][first]};
}

static bool has_bad(part p)
{
    return memchr(p.is_bad, true, p.count) != NULL;
}

static void set_bad(part p, bool is_bad)
{
    memset(p.is_bad, is_bad, p.count);
}

static void model_stir(part to, part from, uint32_t salt)
{
    for (size_t i = 0; i < to.count; i++)
        to.values[i] = stirred(from.values[i], salt);
    set_bad(to, has_bad(from));
}

static void stir_on_host(void *count, void *const data[])
{
    for (uint32_t *value = data[0]; value < (uint32_t *)data[0] + (uintptr_t)count; value++)
        *value = stirred(*value, 2);
}

static void compare(model *m, part p)
{
    const uint32_t *data = sy_host_acquire(ACCESS(sy_read, p));
    m->mistakes += data ? has_bad(p) || memcmp(data, p.values, p.count * sizeof *data) != 0 : !has_bad(p);
    sy_host_release(data);
}

/* A kernel that is submitted while the host holds its data must see what the host writes afterwards. */
static void write_under_a_kernel(sy_queue *q, part p, uint32_t salt)
{
    uint32_t *data = sy_host_acquire(ACCESS(sy_overwrite, p));
    sy_launch(q, stir, sy_range(p.count), salt, ACCESS(sy_read_write, p));
    for (size_t i = 0; i < p.count; i++)
        data[i] = p.values[i] = i;
    sy_host_release(data);
    set_bad(p, false);
    model_stir(p, p, salt);
}

static sy_event submit_one(model *m, sy_queue *q, part to, part from)
{
    uint32_t salt = below(m, 1000);
    switch (below(m, 7)) {
    case 0:
        model_stir(to, to, salt);
        return sy_launch(q, stir, sy_range(to.count), salt, ACCESS(sy_read_write, to));
    case 1:
        model_stir(to, from, 1);
        return sy_launch(q, derive, sy_range(to.count), ACCESS(sy_read, from), ACCESS(sy_overwrite, to));
    case 2:
        model_stir(to, from, 1);
        for (size_t i = 0; i < to.count; i++)
            if (from.values[i] == FORBIDDEN)
                set_bad(to, true);
        return sy_launch(q, guard, sy_range(to.count), FORBIDDEN, ACCESS(sy_read, from), ACCESS(sy_overwrite, to));
    case 3:
        memcpy(to.values, from.values, to.count * sizeof *to.values);
        set_bad(to, has_bad(from));
        return sy_copy(q, ACCESS(sy_overwrite, to), ACCESS(sy_read, from));
    case 4:
        model_stir(to, to, 2);
        return sy_host_task(q, stir_on_host, (void *)to.count, ACCESS(sy_read_write, to));
    default:
        salt %= 2 * FORBIDDEN;
        for (size_t i = 0; i < to.count; i++)
            to.values[i] = salt;
        set_bad(to, false);
        return sy_fill(q, ACCESS(sy_overwrite, to), &salt);
    }
}

static void take_step(model *m)
{
    sy_queue *q = queues[below(m, QUEUES)];
    size_t count = 1 + below(m, SHARE / 2), target = below(m, BUFFERS), action = below(m, 40);
    part to = pick_part(m, target, count), from = pick_part(m, (target + 1 + below(m, BUFFERS - 1)) % BUFFERS, count);
    sy_event event = submit_one(m, q, to, from);
    if (action == 0)
        m->mistakes += (sy_wait(event) != SY_OK) != has_bad(to);
    else if (action == 1)
        sy_queue_wait(q);
    else if (action == 2)
        write_under_a_kernel(q, from, count);
    else if (action == 3)
        sy_queue_set_timing(q, count % 2);
    else if (action == 4)
        sy_queue_after(queues[below(m, QUEUES)], count % 2 ? event : sy_queue_mark(q));
    else if (action == 5)
        sy_event_done(event);
    else if (action < 9)
        compare(m, pick_part(m, target, 1 + count / 4));
}

static void *run_model(void *user)
{
    model *m = user;
    for (size_t which = 0; which < BUFFERS; which++)
        for (size_t i = 0; i < SHARE; i++)
            m->values[which][i] = m->base + i;
    for (int i = 0; i < COMMANDS; i++)
        take_step(m);
    for (size_t which = 0; which < BUFFERS; which++)
        for (size_t i = 0; i < SHARE; i++)
            compare(m, (part){buffers[which], m->base + i, 1, &m->values[which][i], &m->is_bad[which][i]});
    return NULL;
}

static void expect_only_assertions(sy_status status, const char *message, void *user)
{
    (void)user;
    ck_assert_msg(status == SY_KERNEL_FAULT, "%s", message);
}

START_TEST(random_commands_act_as_if_they_ran_one_by_one)
{
    static uint32_t ordinary[BUFFERS][THREADS * SHARE];
    static model models[THREADS];
    size_t threads = _i & 1 ? THREADS : 1;
    recorder_shuffle(_i & 2 ? _i : 0);
    sy_set_error_handler(expect_only_assertions, NULL);
    memcpy((void *)queues, (sy_queue *[]){gpu, other_gpu, cpu, sy_queue_create("fake:0")}, sizeof queues);
    uint32_t *pinned = sy_malloc_host(gpu, sizeof *ordinary);
    for (size_t which = 0; which < BUFFERS; which++)
        buffers[which] = rig_wrap_counting(which ? ordinary[which] : pinned, THREADS * SHARE);

    for (size_t t = 0; t < threads; t++) {
        models[t] = (model){.state = _i * THREADS + t + 1, .base = t * SHARE};
        ck_assert_int_eq(pthread_create(&models[t].thread, NULL, run_model, &models[t]), 0);
    }
    for (size_t t = 0; t < threads; t++) {
        pthread_join(models[t].thread, NULL);
        ck_assert_uint_eq(models[t].mistakes, 0);
    }

    for (size_t which = 0; which < BUFFERS; which++)
        sy_buffer_destroy(buffers[which]);
    sy_free(gpu, pinned);
    for (size_t i = 0; i < QUEUES; i++)
        sy_queue_wait(queues[i]);
    assert_ok(sy_queue_destroy(queues[QUEUES - 1]));
}
END_TEST

SUITE(model)
{
    rig_attach(tests);
    tcase_add_loop_test(tests, random_commands_act_as_if_they_ran_one_by_one, 0, 8);
}
