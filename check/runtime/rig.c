#include "check/runtime/rig.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

sy_queue *gpu, *other_gpu, *cpu;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned report_count;
static fault last_report;

static void count_report(sy_status status, const char *message, void *user)
{
    pthread_mutex_lock(&lock);
    ++*(unsigned *)user;
    fault_set(&last_report, status, "%s", message);
    pthread_mutex_unlock(&lock);
}

const char *rig_compare_report(sy_status status, const char *words)
{
    static char difference[2 * sizeof last_report.message];
    difference[0] = '\0';
    pthread_mutex_lock(&lock);
    if (report_count != 1 || last_report.status != status || !strstr(last_report.message, words))
        snprintf(difference, sizeof difference, "%u reports, the last %s: %s", report_count,
                 sy_status_name(last_report.status), last_report.message);
    report_count = 0;
    pthread_mutex_unlock(&lock);
    return difference;
}

static void set_up(void)
{
    recorder_install();
    kernels_build();
    sy_module_register(&kernels_module);
    sy_set_error_handler(count_report, &report_count);
    gpu = sy_queue_create("fake:0");
    other_gpu = sy_queue_create("fake:1");
    cpu = sy_queue_create("cpu");
    ck_assert(gpu && other_gpu && cpu);
}

static void tear_down(void)
{
    assert_ok(sy_queue_destroy(gpu));
    assert_ok(sy_queue_destroy(other_gpu));
    assert_ok(sy_queue_destroy(cpu));
    ck_assert_msg(report_count == 0, "an unexpected report: %s", last_report.message);
}

void rig_attach(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
}

sy_buffer *rig_wrap_counting(uint32_t *data, size_t count)
{
    for (size_t i = 0; i < count; i++)
        data[i] = i;
    return sy_buffer_wrap(data, count);
}

uint32_t rig_peek(sy_buffer *buffer, size_t index)
{
    const uint32_t *element = sy_host_acquire(sy_read(buffer, index, 1));
    ck_assert_msg(element, "%s", sy_last_error());
    uint32_t value = *element;
    sy_host_release(element);
    return value;
}
