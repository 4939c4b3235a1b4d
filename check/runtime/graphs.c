/* Graphs: what a replay moves, how it fails, and what it keeps alive. */
#include "check/runtime/rig.h"

#include <string.h>

enum { N = 64, WORD = sizeof(uint32_t) };

static _Alignas(64) uint32_t x[N], y[N];
static sy_buffer *bx, *by;

static void wrap_data(void)
{
    bx = rig_wrap_counting(x, N);
    by = rig_wrap_counting(y, N);
}

static void destroy_data(void)
{
    assert_ok(sy_buffer_destroy(bx));
    sy_buffer_destroy(by);
    assert_ok(sy_queue_wait(gpu));
}

static void assert_launch_is_refused(sy_queue *q, const sy_graph *graph, const char *words)
{
    ck_assert_int_eq(sy_wait(sy_graph_launch(q, graph)), SY_INVALID);
    assert_reported(SY_INVALID, words);
    ck_assert_int_eq(sy_queue_wait(q), SY_INVALID);
}

START_TEST(a_replay_moves_only_what_its_commands_would)
{
    assert_ok(sy_graph_begin(gpu));
    sy_launch(gpu, derive, sy_range(16), sy_read(bx, 0, 16), sy_overwrite(by, 0, 16));
    sy_launch(gpu, stir, sy_range(16), 2, sy_read_write(by, 8, 16));
    sy_fill(gpu, sy_overwrite(bx, 0, 4), &(uint32_t){5});
    sy_graph *graph = sy_graph_end(gpu);
    ck_assert_uint_eq(recorders[0].launches + recorders[0].in.copies, 0);

    assert_ok(sy_wait(sy_graph_launch(gpu, graph)));
    ck_assert_uint_eq(recorders[0].in.bytes, (16 + 8) * WORD);
    sy_launch(cpu, stir, sy_range(1), 3, sy_read_write(bx, 9, 1));
    sy_graph_launch(gpu, graph);
    sy_graph_destroy(graph);
    assert_ok(sy_buffer_destroy(by));
    by = NULL;
    ck_assert_uint_eq(recorders[0].in.bytes, (16 + 8 + 1) * WORD);
    ck_assert_uint_eq(recorders[0].out.bytes, 24 * WORD);
    ck_assert_uint_eq(y[0], stirred(5, 1));
    ck_assert_uint_eq(y[9], stirred(stirred(stirred(9, 3), 1), 2));
    ck_assert_uint_eq(y[23], stirred(stirred(23, 2), 2));
}
END_TEST

START_TEST(parts_with_the_same_mode_stay_apart_across_a_gap)
{
    assert_ok(sy_graph_begin(gpu));
    for (size_t at = 0; at < N; at += 8)
        sy_fill(gpu, sy_overwrite(by, at + at / 8 % 2 * 4, 4), &(uint32_t){N});
    sy_graph *graph = sy_graph_end(gpu);
    sy_graph_launch(gpu, graph);
    sy_graph_destroy(graph);
    for (size_t i = 0; i < N; i++)
        ck_assert_uint_eq(rig_peek(by, i), i % 16 < 4 || i % 16 >= 12 ? N : i);
}
END_TEST

START_TEST(a_grid_in_pieces_is_replayed_from_its_start)
{
    recorders[0].base.max_groups[0] = 3;
    assert_ok(sy_graph_begin(gpu));
    for (int i = 0; i < 2; i++)
        sy_launch(gpu, number, sy_nd_range(sy_range(N), sy_range(4)), sy_read_write(bx));
    sy_graph *graph = sy_graph_end(gpu);
    sy_graph_launch(gpu, graph);
    sy_graph_launch(gpu, graph);
    sy_graph_destroy(graph);
    for (size_t i = 0; i < N; i++)
        ck_assert_uint_eq(rig_peek(bx, i), i + 4 * (i + 1));
}
END_TEST

START_TEST(a_replay_has_the_outcome_and_the_time_of_its_commands)
{
    assert_ok(sy_graph_begin(gpu));
    sy_launch(gpu, guard, sy_range(1), 2, sy_read(bx), sy_overwrite(by, 0, 1));
    sy_launch(gpu, number, sy_range(1), sy_read_write(bx));
    sy_launch(gpu, number, sy_range(1), sy_read_write(bx));
    sy_graph *graph = sy_graph_end(gpu);
    sy_queue_set_timing(gpu, true);
    sy_event good = sy_graph_launch(gpu, graph), bad = sy_graph_launch(gpu, graph);
    sy_event good_again = sy_graph_launch(gpu, graph);
    sy_graph_destroy(graph);
    assert_ok(sy_wait(good_again));
    assert_ok(sy_wait(good));
    ck_assert_int_eq(sy_wait(bad), SY_KERNEL_FAULT);
    assert_reported(SY_KERNEL_FAULT, "forbidden");
    ck_assert_int_eq(sy_queue_wait(gpu), SY_KERNEL_FAULT);
    ck_assert_double_eq(sy_event_seconds(good), 3);
}
END_TEST

START_TEST(a_graph_keeps_its_temporaries_until_it_is_destroyed)
{
    assert_ok(sy_graph_begin(gpu));
    sy_buffer *temporary = sy_buffer_new(uint32_t, N);
    uint32_t *pointer = sy_malloc_device(gpu, sizeof x);
    sy_launch(gpu, derive, sy_range(N), sy_read(bx), sy_overwrite(temporary));
    sy_launch(gpu, derive, sy_range(N), sy_read(temporary), pointer);
    sy_launch(gpu, derive, sy_range(N), pointer, sy_overwrite(bx));
    sy_buffer_release(temporary);
    sy_free(gpu, pointer);
    sy_graph *graph = sy_graph_end(gpu);
    assert_ok(sy_wait(sy_graph_launch(gpu, graph)));
    ck_assert_uint_eq(rig_peek(bx, 0), stirred(stirred(1, 1), 1));
    ck_assert_uint_eq(recorders[0].allocated_bytes, 3 * sizeof x);
    sy_graph_destroy(graph);
    ck_assert_uint_eq(recorders[0].allocated_bytes, sizeof x);
}
END_TEST

START_TEST(a_graph_is_refused_once_something_that_it_uses_is_gone)
{
    uint32_t *argument = sy_malloc_device(gpu, sizeof x), *target = sy_malloc_device(gpu, sizeof x);
    assert_ok(sy_graph_begin(gpu));
    sy_launch(gpu, derive, sy_range(N), sy_read(by), argument);
    sy_memset(gpu, target, 0, 1);
    sy_graph *graph = sy_graph_end(gpu);
    assert_launch_is_refused(other_gpu, graph, "recorded for fake:0, but the queue is on fake:1");
    assert_ok(sy_wait(sy_graph_launch(gpu, graph)));
    if (_i == 0) {
        assert_ok(sy_buffer_destroy(by));
        by = NULL;
    } else if (_i == 1) {
        sy_module_unregister(&kernels_module);
    } else {
        sy_free(gpu, _i == 2 ? argument : target);
    }
    assert_launch_is_refused(gpu, graph, "is gone");
    sy_graph_destroy(graph);
}
END_TEST

START_TEST(a_refusal_or_a_wait_spoils_the_recording)
{
    assert_ok(sy_graph_begin(gpu));
    sy_event recorded = sy_launch(gpu, number, sy_range(N), sy_read_write(bx));
    assert_ok(sy_event_status(recorded));
    ck_assert_int_eq(sy_wait(recorded), SY_INVALID);
    assert_reported(SY_INVALID, "was recorded");
    if (_i)
        ck_assert_int_eq(sy_queue_wait(gpu), SY_INVALID);
    else
        ck_assert_int_eq(sy_event_status(sy_launch(gpu, number, sy_range(N), sy_read(bx))), SY_INVALID);
    const char *words = _i ? "is recording" : "sy_read needs";
    assert_reported(SY_INVALID, words);
    ck_assert_ptr_null(sy_graph_end(gpu));
    ck_assert_ptr_nonnull(strstr(sy_last_error(), words));
    ck_assert_int_eq(sy_queue_wait(gpu), SY_INVALID);
    ck_assert_uint_eq(recorders[0].launches, 0);
}
END_TEST

START_TEST(only_a_recording_queue_may_follow_a_recorded_command)
{
    assert_ok(sy_graph_begin(gpu));
    sy_event recorded = sy_launch(gpu, number, sy_range(N), sy_read_write(bx));
    sy_queue_after(gpu, recorded);
    sy_queue_after(other_gpu, recorded);
    assert_reported(SY_INVALID, "was recorded");
    ck_assert_int_eq(sy_queue_wait(other_gpu), SY_INVALID);
    sy_graph *graph = sy_graph_end(gpu);
    ck_assert_ptr_nonnull(graph);
    sy_graph_destroy(graph);
}
END_TEST

START_TEST(calls_out_of_turn_are_refused)
{
    ck_assert_ptr_null(sy_graph_end(gpu));
    assert_reported(SY_INVALID, "not recording");
    assert_launch_is_refused(gpu, NULL, "the graph is NULL");
    sy_graph_destroy(NULL);

    assert_ok(sy_graph_begin(gpu));
    ck_assert_int_eq(sy_graph_begin(gpu), SY_INVALID);
    assert_reported(SY_INVALID, "already recording");
    sy_graph *empty = sy_graph_end(gpu);
    assert_ok(sy_wait(sy_graph_launch(gpu, empty)));
    sy_graph_destroy(empty);

    assert_ok(sy_graph_begin(other_gpu));
    sy_free(other_gpu, sy_malloc_device(other_gpu, 1));
    assert_ok(sy_queue_destroy(other_gpu));
    other_gpu = NULL;
    ck_assert_uint_eq(recorders[1].allocated_bytes, 0);
}
END_TEST

SUITE(graphs)
{
    rig_attach(tests);
    tcase_add_checked_fixture(tests, wrap_data, destroy_data);
    tcase_add_test(tests, a_replay_moves_only_what_its_commands_would);
    tcase_add_test(tests, parts_with_the_same_mode_stay_apart_across_a_gap);
    tcase_add_test(tests, a_grid_in_pieces_is_replayed_from_its_start);
    tcase_add_test(tests, a_replay_has_the_outcome_and_the_time_of_its_commands);
    tcase_add_test(tests, a_graph_keeps_its_temporaries_until_it_is_destroyed);
    tcase_add_loop_test(tests, a_graph_is_refused_once_something_that_it_uses_is_gone, 0, 4);
    tcase_add_loop_test(tests, a_refusal_or_a_wait_spoils_the_recording, 0, 2);
    tcase_add_test(tests, only_a_recording_queue_may_follow_a_recorded_command);
    tcase_add_test(tests, calls_out_of_turn_are_refused);
}
