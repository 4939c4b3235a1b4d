/* Each refusal names its cause, reaches the handler once, the event and the queue, and changes nothing. */
#include "check/runtime/rig.h"

#include <string.h>

enum { N = 64 };

static _Alignas(64) uint32_t x[N];
static sy_buffer *bx;

#define assert_refused_with(status, command, words)            \
    do {                                                       \
        sy_event refusal = (command);                          \
        assert_reported(status, words);                        \
        ck_assert(sy_event_done(refusal));                     \
        ck_assert_int_eq(sy_wait(refusal), status);            \
        ck_assert_ptr_nonnull(strstr(sy_last_error(), words)); \
        ck_assert_int_eq(sy_queue_wait(gpu), status);          \
        assert_ok(sy_queue_wait(gpu));                         \
    } while (0)
#define assert_refused(command, words) assert_refused_with(SY_INVALID, command, words)

static void wrap_data(void)
{
    bx = rig_wrap_counting(x, N);
}

static void check_data(void)
{
    assert_ok(sy_buffer_destroy(bx));
    for (uint32_t i = 0; i < N; i++)
        ck_assert_uint_eq(x[i], i);
    ck_assert_uint_eq(recorders[0].launches + recorders[0].in.copies, 0);
}

START_TEST(accessors_that_do_not_suit_their_parameter)
{
    static const uint32_t constants[N];
    sy_buffer *shorts = sy_buffer_new(short, 2 * N), *bytes = sy_buffer_new(char, 8 * N);
    sy_buffer *constant = sy_buffer_wrap(constants, N), *none = NULL;
    sy_grid all = sy_range(N);
    assert_refused(sy_launch(gpu, stir, all, 1, sy_read(bx)), "kernel 'stir': parameter 'data': sy_read needs");
    assert_refused(sy_launch(gpu, number, all, sy_write(shorts)), "'data': it points at elements of 4 bytes");
    assert_refused(sy_launch(gpu, number, all, sy_write(bytes, 2, 4 * N)), "'data': it must be aligned to 4");
    assert_refused(sy_launch(gpu, number, all, sy_write(bx, 1, N)), "'data': the part of 64 elements from 1");
    assert_refused(sy_launch(gpu, number, all, sy_write(bx, SIZE_MAX, 2)), "outside its buffer");
    assert_refused(sy_launch(gpu, number, all, sy_write(constant)), "wraps const data");
    assert_refused(sy_launch(gpu, number, all, sy_write(none)), "buffer is NULL");
    assert_refused(sy_launch(gpu, number, all, ((sy_accessor){.buffer = bx})), "comes from none of");
    sy_buffer_release(shorts);
    sy_buffer_release(bytes);
    assert_ok(sy_buffer_destroy(constant));
}
END_TEST

START_TEST(arrays_of_arguments_that_do_not_suit_their_kernel)
{
    sy_argument whole = sy_argument_of_accessor(sy_write(bx)), narrow = sy_argument_of_value("", 1);
    sy_kernel kernel = (sy_kernel)stir;
    assert_refused(sy_launch_array(gpu, kernel, sy_range(N), 1, &whole), "2 parameters, but there are 1");
    assert_refused(sy_launch_array(gpu, kernel, sy_range(N), 2, NULL), "the arguments are NULL");
    assert_refused(sy_launch_array(gpu, kernel, sy_range(N), 2, (sy_argument[]){whole, whole}),
                   "'salt': it is no pointer");
    assert_refused(sy_launch_array(gpu, kernel, sy_range(N), 2, (sy_argument[]){narrow, whole}),
                   "'salt': it has 4 bytes, but the argument has 1");
}
END_TEST

START_TEST(pointers_that_the_device_cannot_reach)
{
    uint32_t *foreign = sy_malloc_device(other_gpu, sizeof x), *own = sy_malloc_device(gpu, sizeof x);
    assert_refused(sy_launch(gpu, number, sy_range(N), x), "'data': a device cannot reach");
    assert_refused(sy_launch(gpu, number, sy_range(N), foreign), "allocated for fake:1");
    assert_refused(sy_launch(gpu, number, sy_range(1), (void *)((char *)own + 2)), "'data': it must be aligned to 4");
    assert_refused(sy_memcpy(gpu, x, foreign, sizeof x), "the source is memory of fake:1");
    assert_refused(sy_memcpy(gpu, own + 1, x, sizeof x), "run past the end");
    assert_refused(sy_memcpy(gpu, own + 1, own, 8), "overlap");
    assert_refused(sy_memcpy(gpu, own, NULL, 8), "the source is NULL");
    assert_refused(sy_memset(gpu, x, 1, 8), "not in an allocation");
    ck_assert_ptr_null(sy_buffer_wrap(own, N));
    assert_reported(SY_INVALID, "device memory");

    sy_free(gpu, own + 1);
    assert_reported(SY_INVALID, "not the start of an allocation");
    sy_free(gpu, own);
    ck_assert_int_eq(sy_queue_wait(gpu), SY_INVALID);
    assert_refused(sy_launch(gpu, number, sy_range(N), own + 1), "cannot reach");
    sy_free(other_gpu, foreign);

    ck_assert_int_eq(sy_wait(sy_launch(cpu, number, sy_range(N), x)), SY_INVALID);
    assert_reported(SY_INVALID, "cannot reach");
    ck_assert_int_eq(sy_queue_wait(cpu), SY_INVALID);
}
END_TEST

START_TEST(copies_and_fills_that_make_no_sense)
{
    assert_refused(sy_copy(gpu, sy_write(bx, 0, 2), sy_read(bx, 4, 3)), "8 bytes, but the source has 12");
    assert_refused(sy_copy(gpu, sy_write(bx, 0, 2), sy_read(bx, 1, 2)), "overlap");
    assert_refused(sy_copy(gpu, sy_read(bx, 0, 2), sy_read(bx, 2, 2)), "the destination is a read accessor");
    assert_refused(sy_copy(gpu, sy_write(bx, 0, 2), sy_write(bx, 2, 2)), "only writes");
    assert_refused(sy_fill(gpu, sy_read(bx), x), "the destination is a read accessor");
    assert_refused(sy_fill(gpu, sy_write(bx), NULL), "the element is NULL");
    assert_refused(sy_host_task(gpu, NULL, NULL, sy_write(bx)), "the function is NULL");
}
END_TEST

START_TEST(grids_that_the_kernel_or_the_device_cannot_take)
{
    const sy_device *info = sy_queue_device(gpu);
    sy_grid all = sy_range(N), large = sy_range(2 * info->max_group_size);
    sy_accessor data = sy_write(bx);
    assert_refused(sy_launch(gpu, number, sy_nd_range(all, sy_range(48)), data), "not a multiple");
    assert_refused(sy_launch(gpu, number, sy_nd_range(all, sy_range(0)), data), "not a multiple");
    assert_refused(sy_launch(gpu, number_in_group, all, data), "kernel 'number_in_group': it uses groups");
    assert_refused(sy_launch(gpu, number, sy_nd_range(large, large), data), "past the limit of fake:0");
    assert_refused(sy_launch(gpu, number, sy_nd_range(all, all, info->local_bytes + 1), data), "local memory");
    assert_refused(sy_launch(gpu, number, sy_range(SIZE_MAX, 2), data), "2^63");

    recorders[0].kernel_group_size = N / 2;
    ck_assert_uint_eq(sy_kernel_max_group_size(gpu, number_in_group), N / 2);
    assert_refused(sy_launch(gpu, number_in_group, sy_nd_range(all, all), data), "this kernel's limit");
}
END_TEST

START_TEST(what_a_device_cannot_do)
{
    sy_buffer *wide = sy_buffer_new(double, 1);
    recorders[0].base.info.has_double = recorders[0].base.info.has_pointers = false;
    assert_refused_with(SY_UNSUPPORTED, sy_launch(gpu, twice, sy_range(1), sy_write(wide)), "'twice': it uses double");
    assert_refused_with(SY_UNSUPPORTED, sy_launch(gpu, follow, sy_range(1), sy_read(wide)), "stored pointer");
    ck_assert_ptr_null(sy_malloc_shared(gpu, 1));
    assert_reported(SY_UNSUPPORTED, "no shared memory");

    recorders[0].refuses_to_compile = true;
    assert_refused_with(SY_BUILD_FAILED, sy_launch(gpu, number, sy_range(N), sy_write(bx)), "the compiler is broken");
    sy_buffer_release(wide);
}
END_TEST

START_TEST(memory_that_there_is_not)
{
    recorders[0].capacity = sizeof x - 1;
    assert_refused_with(SY_NO_MEMORY, sy_launch(gpu, number, sy_range(N), sy_write(bx)), "fake:0 is full");
    ck_assert_ptr_null(sy_malloc_device(gpu, sizeof x));
    assert_reported(SY_NO_MEMORY, "sy_malloc_device of 256 bytes");
    ck_assert_ptr_null(sy_buffer_new(double, SIZE_MAX / 4));
    assert_reported(SY_NO_MEMORY, "no memory holds");
}
END_TEST

static void no_kernel(uint32_t *data)
{
    ck_abort_msg("it was called with %p", (void *)data);
}

START_TEST(functions_and_kernels_in_each_other_s_place)
{
    assert_refused(sy_launch(gpu, no_kernel, sy_range(N), sy_write(bx)), "not a kernel");
    assert_refused(sy_launch_array(gpu, NULL, sy_range(N), 0, NULL), "not a kernel");
    number(x);
    assert_reported(SY_INVALID, "'number' was called directly");
}
END_TEST

START_TEST(null_queues_and_buffers)
{
    sy_queue *none = NULL;
    ck_assert_int_eq(sy_wait(sy_launch(none, number, sy_range(N), sy_write(bx))), SY_INVALID);
    assert_reported(SY_INVALID, "sy_launch: the queue is NULL");
    ck_assert_int_eq(sy_wait(sy_queue_mark(none)), SY_INVALID);
    assert_reported(SY_INVALID, "sy_queue_mark");
    ck_assert_int_eq(sy_queue_wait(none), SY_INVALID);
    assert_reported(SY_INVALID, "sy_queue_wait");
    ck_assert_ptr_null(sy_queue_device(none));
    assert_reported(SY_INVALID, "sy_queue_device");
    ck_assert_ptr_null(sy_malloc_host(none, 1));
    assert_reported(SY_INVALID, "sy_malloc_host");
    ck_assert_uint_eq(sy_buffer_count(NULL), 0);
    assert_reported(SY_INVALID, "sy_buffer_count");
    ck_assert_ptr_null(sy_host_acquire(sy_read(NULL)));
    assert_reported(SY_INVALID, "sy_host_acquire");
    ck_assert_ptr_null(sy_buffer_wrap((int *)NULL, 1));
    assert_reported(SY_INVALID, "the data is NULL");
}
END_TEST

START_TEST(releases_of_the_wrong_thing)
{
    sy_host_release(x);
    assert_reported(SY_INVALID, "is not held");
    sy_buffer_release(bx);
    assert_reported(SY_INVALID, "needs sy_buffer_destroy");
}
END_TEST

START_TEST(a_library_s_own_refusal_outlives_its_queue)
{
    assert_refused_with(SY_UNSUPPORTED, sy_queue_fail(gpu, SY_UNSUPPORTED, "100% wrong %s"), "100% wrong %s");
    sy_queue *q = sy_queue_create("cpu");
    sy_event event = sy_queue_fail(q, SY_NO_MEMORY, "too large");
    assert_reported(SY_NO_MEMORY, "too large");
    ck_assert_int_eq(sy_queue_destroy(q), SY_NO_MEMORY);
    ck_assert_int_eq(sy_wait(event), SY_NO_MEMORY);
}
END_TEST

SUITE(refusals)
{
    rig_attach(tests);
    tcase_add_checked_fixture(tests, wrap_data, check_data);
    tcase_add_test(tests, accessors_that_do_not_suit_their_parameter);
    tcase_add_test(tests, arrays_of_arguments_that_do_not_suit_their_kernel);
    tcase_add_test(tests, pointers_that_the_device_cannot_reach);
    tcase_add_test(tests, copies_and_fills_that_make_no_sense);
    tcase_add_test(tests, grids_that_the_kernel_or_the_device_cannot_take);
    tcase_add_test(tests, what_a_device_cannot_do);
    tcase_add_test(tests, memory_that_there_is_not);
    tcase_add_test(tests, functions_and_kernels_in_each_other_s_place);
    tcase_add_test(tests, null_queues_and_buffers);
    tcase_add_test(tests, releases_of_the_wrong_thing);
    tcase_add_test(tests, a_library_s_own_refusal_outlives_its_queue);
}
