/* What waits for what, and what does not; events, marks and timing. */
#include "check/runtime/rig.h"

#include <pthread.h>
#include <semaphore.h>

enum { N = 64 };

static _Alignas(64) uint32_t x[N], y[N];

static void await_signal(void *semaphore, void *const data[])
{
    (void)data;
    while (sem_wait(semaphore) != 0)
        ;
}

static void stir_on_host(void *value, void *const data[])
{
    (void)data;
    *(uint32_t *)value = stirred(*(uint32_t *)value, 1);
}

START_TEST(a_ready_command_reaches_its_device_before_submission_returns)
{
    sy_buffer *bx = rig_wrap_counting(x, N);
    for (size_t i = 1; i <= 200; i++) {
        sy_launch(gpu, number, sy_range(N), sy_read_write(bx));
        ck_assert_uint_eq(recorders[0].launches, i);
    }
    ck_assert_uint_le(recorders[0].markers, 5);
    assert_ok(sy_buffer_destroy(bx));
}
END_TEST

START_TEST(commands_that_do_not_conflict_pass_a_held_one)
{
    sy_buffer *bx = rig_wrap_counting(x, N), *by = rig_wrap_counting(y, N);
    const uint32_t *held = sy_host_acquire(sy_read(bx, 0, N / 2));
    sy_event blocked = sy_launch(gpu, stir, sy_range(1), 7, sy_read_write(bx, 1, 1));
    assert_ok(sy_wait(sy_launch(gpu, number, sy_range(N / 2), sy_read_write(bx, N / 2, N / 2))));
    assert_ok(sy_wait(sy_launch(gpu, derive, sy_range(1), sy_read(bx, 2, 1), sy_write(by))));
    ck_assert(!sy_event_done(blocked));
    ck_assert_uint_eq(held[1], 1);
    sy_host_release(held);
    ck_assert_uint_eq(rig_peek(bx, 1), stirred(1, 7));
    assert_ok(sy_buffer_destroy(bx));
    assert_ok(sy_buffer_destroy(by));
}
END_TEST

START_TEST(disjoint_parts_on_two_devices_do_not_wait_for_each_other)
{
    sy_buffer *bx = rig_wrap_counting(x, N);
    sy_launch(gpu, number, sy_range(7), sy_read_write(bx, 0, 7));
    assert_ok(sy_wait(sy_launch(other_gpu, number, sy_range(N - 7), sy_read_write(bx, 7, N - 7))));
    ck_assert_uint_eq(recorders[0].launches_run, 0);
    assert_ok(sy_buffer_destroy(bx));
    ck_assert(x[6] == 13 && x[7] == 8);
}
END_TEST

START_TEST(queues_of_one_device_wait_for_each_other_on_the_device)
{
    sy_queue *second = sy_queue_create("fake:0");
    sy_buffer *bx = rig_wrap_counting(x, N);
    sy_launch(gpu, stir, sy_range(N), 1, sy_read_write(bx));
    sy_launch(second, stir, sy_range(N), 2, sy_read_write(bx));
    sy_launch(gpu, stir, sy_range(N), 3, sy_read_write(bx));
    ck_assert_uint_eq(recorders[0].launches, 3);
    ck_assert_uint_eq(recorders[0].launches_run, 0);
    assert_ok(sy_buffer_destroy(bx));
    ck_assert_uint_eq(x[0], stirred(stirred(1, 2), 3));
    assert_ok(sy_queue_destroy(second));
}
END_TEST

START_TEST(a_command_with_a_pointer_is_ordered_against_its_whole_queue)
{
    sy_buffer *bx = rig_wrap_counting(x, N), *by = rig_wrap_counting(y, N);
    uint32_t *data = sy_malloc_shared(gpu, N * sizeof *data);
    const void *held = sy_host_acquire(sy_read(bx));
    sy_launch(gpu, number, sy_range(N), sy_read_write(bx));
    sy_launch(gpu, number, sy_range(N), data);
    sy_launch(gpu, number, sy_range(N), sy_read_write(by));
    ck_assert_uint_eq(recorders[0].launches, 0);
    sy_host_release(held);
    sy_free(gpu, data);
    assert_ok(sy_buffer_destroy(by));
    ck_assert_uint_eq(recorders[0].launches_run, 3);
    assert_ok(sy_buffer_destroy(bx));
}
END_TEST

START_TEST(submission_never_waits_for_a_host_task)
{
    enum { MANY = 5000 };
    sem_t go;
    sem_init(&go, 0, 0);
    sy_buffer *bx = rig_wrap_counting(x, N);
    sy_host_task(gpu, await_signal, &go);
    for (int i = 0; i < MANY; i++)
        sy_launch(gpu, number, sy_range(1), sy_read_write(bx));
    ck_assert_uint_eq(recorders[0].launches, 0);
    sem_post(&go);
    assert_ok(sy_buffer_destroy(bx));
    ck_assert_uint_eq(x[0], MANY);
}
END_TEST

START_TEST(submission_waits_for_a_device_that_is_far_behind)
{
    enum { MANY = 5000 };
    sy_buffer *bx = rig_wrap_counting(x, N);
    for (int i = 0; i < MANY; i++)
        sy_launch(gpu, number, sy_range(1), sy_read_write(bx));
    ck_assert_uint_gt(recorders[0].launches_run, MANY / 2);
    assert_ok(sy_buffer_destroy(bx));
}
END_TEST

static void post_signal(void *semaphore, void *const data[])
{
    (void)data;
    sem_post(semaphore);
}

START_TEST(work_crosses_devices_although_nobody_waits_for_it)
{
    sem_t done;
    sem_init(&done, 0, 0);
    sy_buffer *bx = rig_wrap_counting(x, N);
    sy_launch(gpu, stir, sy_range(N), 1, sy_read_write(bx));
    sy_launch(other_gpu, stir, sy_range(N), 2, sy_read_write(bx));
    sy_host_task(cpu, post_signal, &done, sy_read(bx));
    await_signal(&done, NULL);
    ck_assert_uint_eq(x[0], stirred(1, 2));
    assert_ok(sy_buffer_destroy(bx));
    assert_ok(sy_queue_wait(cpu));
}
END_TEST

START_TEST(a_queue_follows_a_mark_of_another)
{
    sem_t go;
    sem_init(&go, 0, 0);
    uint32_t *value = sy_malloc_shared(gpu, sizeof *value);
    *value = 0;
    sy_host_task(gpu, await_signal, &go);
    sy_launch(gpu, stir, sy_range(1), 5, value);
    sy_queue_after(cpu, sy_queue_mark(gpu));
    sy_queue_after(cpu, (sy_event){0});
    sy_event last = sy_host_task(cpu, stir_on_host, value);
    ck_assert(!sy_event_done(last));
    sem_post(&go);
    assert_ok(sy_wait(last));
    ck_assert_uint_eq(*value, stirred(5, 1));
    sy_free(gpu, value);
}
END_TEST

START_TEST(polling_alone_sees_a_command_through)
{
    recorder_shuffle(1);
    sy_buffer *bx = rig_wrap_counting(x, N);
    sy_launch(other_gpu, number, sy_range(N), sy_read_write(bx));
    sy_event last = sy_launch(gpu, number, sy_range(N), sy_read_write(bx));
    while (!sy_event_done(last))
        sched_yield();
    ck_assert_uint_eq(recorders[0].launches_run, 1);
    ck_assert(sy_event_done((sy_event){0}));
    assert_ok(sy_wait((sy_event){0}));
    assert_ok(sy_buffer_destroy(bx));
}
END_TEST

START_TEST(only_the_latest_timed_commands_have_times)
{
    enum { KEPT = 65536 };
    sy_buffer *bx = rig_wrap_counting(x, N);
    sy_event untimed = sy_launch(gpu, number, sy_range(N), sy_read_write(bx));
    sy_queue_set_timing(gpu, true);
    sy_event first = sy_launch(gpu, number, sy_range(N), sy_read_write(bx));
    sy_event second = sy_fill(gpu, sy_overwrite(bx, 0, 1), &(uint32_t){1});
    ck_assert_double_eq(sy_event_seconds(first), 1);
    ck_assert_double_lt(sy_event_seconds(untimed), 0);
    for (int i = 1; i < KEPT; i++)
        sy_queue_mark(gpu);
    ck_assert_double_lt(sy_event_seconds(first), 0);
    ck_assert_double_eq(sy_event_seconds(second), 1);
    assert_ok(sy_buffer_destroy(bx));
    ck_assert(x[0] == 1 && x[1] == 5);
}
END_TEST

START_TEST(a_launch_may_stand_among_the_arguments_of_another)
{
    sy_buffer *bx = rig_wrap_counting(x, N);
    sy_launch(gpu, stir, sy_range(N), (sy_wait(sy_launch(cpu, stir, sy_range(1), 3, sy_read_write(bx, 1, 1))) + 4),
              sy_read_write(bx));
    uint32_t salt = 5;
    sy_argument arguments[] = {sy_argument_of_value(&salt, sizeof salt), sy_argument_of_accessor(sy_read_write(bx))};
    sy_launch_array(other_gpu, (sy_kernel)stir, sy_range(N), 2, arguments);
    salt = 0;
    assert_ok(sy_buffer_destroy(bx));
    ck_assert_uint_eq(x[1], stirred(stirred(stirred(1, 3), 4), 5));
}
END_TEST

START_TEST(nothing_is_valid_everywhere)
{
    sy_buffer *none = sy_buffer_wrap((uint32_t *)NULL, 0), *bx = rig_wrap_counting(x, N);
    sy_launch(gpu, number, sy_range(4, 0), sy_read_write(bx));
    sy_launch(gpu, derive, sy_range(0), sy_read(none), sy_write(bx, N, 0));
    sy_copy(gpu, sy_write(none), sy_read(bx, 3, 0));
    sy_fill(gpu, sy_write(none), &(uint32_t){1});
    sy_memcpy(gpu, NULL, NULL, 0);
    sy_memset(gpu, NULL, 1, 0);
    ck_assert_ptr_null(sy_malloc_device(gpu, 0));
    sy_free(gpu, NULL);
    const void *data = sy_host_acquire(sy_read(none));
    ck_assert_ptr_nonnull(data);
    sy_host_release(data);
    assert_ok(sy_queue_wait(gpu));
    ck_assert_uint_eq(recorders[0].launches + recorders[0].in.copies, 0);
    assert_ok(sy_buffer_destroy(none));
    assert_ok(sy_buffer_destroy(bx));
    assert_ok(sy_buffer_destroy(NULL));
    assert_ok(sy_queue_destroy(NULL));
}
END_TEST

SUITE(order)
{
    rig_attach(tests);
    tcase_add_test(tests, a_ready_command_reaches_its_device_before_submission_returns);
    tcase_add_test(tests, commands_that_do_not_conflict_pass_a_held_one);
    tcase_add_test(tests, disjoint_parts_on_two_devices_do_not_wait_for_each_other);
    tcase_add_test(tests, queues_of_one_device_wait_for_each_other_on_the_device);
    tcase_add_test(tests, a_command_with_a_pointer_is_ordered_against_its_whole_queue);
    tcase_add_test(tests, submission_never_waits_for_a_host_task);
    tcase_add_test(tests, submission_waits_for_a_device_that_is_far_behind);
    tcase_add_test(tests, work_crosses_devices_although_nobody_waits_for_it);
    tcase_add_test(tests, a_queue_follows_a_mark_of_another);
    tcase_add_test(tests, polling_alone_sees_a_command_through);
    tcase_add_test(tests, only_the_latest_timed_commands_have_times);
    tcase_add_test(tests, a_launch_may_stand_among_the_arguments_of_another);
    tcase_add_test(tests, nothing_is_valid_everywhere);
}
