/* The devices `check` and `profile`: the interpreter with probes, on the CPU's streams and threads. The CPU's back end
   is discovered first, and sets those up. */
#include "lib/check/profile/profile.h"
#include "lib/check/run.h"
#include "lib/check/serial.h"
#include "lib/cpu/commands.h"
#include "lib/cpu/stream.h"

#include <pthread.h>
#include <unistd.h>

enum { CHECKER, PROFILER, DEVICE_COUNT };
enum { MEMORY_FOR_EACH_BYTE = 8, RANGE_GROUP_SIZE = 256 };

static device devices[DEVICE_COUNT];
static cpu_isa isa;

static const backend profile_backend;

static device describe(const char *id, const char *name, const backend *calls)
{
    size_t host_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return (device){
        .info = {.id = id,
                 .name = name,
                 .has_double = true,
                 .has_pointers = true,
                 .compute_units = 1,
                 .max_group_size = CPU_MAX_GROUP_SIZE,
                 .local_bytes = CPU_LOCAL_BYTES,
                 .global_bytes = host_bytes / MEMORY_FOR_EACH_BYTE},
        .backend = calls,
        .target = {.has_generic_pointers = true,
                   .has_addresses = true,
                   .has_sub_groups = true,
                   .has_free_barriers = true,
                   .has_float_atomic_add = true,
                   .has_double_atomic_add = true},
        .max_group = {CPU_MAX_GROUP_SIZE, CPU_MAX_GROUP_SIZE, CPU_MAX_GROUP_SIZE},
        .max_groups = {INT64_MAX, INT64_MAX, INT64_MAX},
        .range_group_size = RANGE_GROUP_SIZE,
    };
}

static bool discover(device *const **found, size_t *count, fault *why)
{
    static device *const list[] = {&devices[CHECKER], &devices[PROFILER]};
    devices[CHECKER] = describe("check", "CPU interpreter with every access checked", &check_backend);
    devices[PROFILER] = describe("profile", "CPU interpreter that counts a GPU's costs", &profile_backend);
    *found = list;
    *count = COUNT_OF(list);
    return pthread_atfork(NULL, NULL, memory_reset_after_fork) == 0 ||
           fault_set(why, SY_NO_MEMORY, "the host is out of memory");
}

static bool open_device(device *owner, fault *why)
{
    return cpu_choose_isa(&isa, why) && (owner != &devices[PROFILER] || profile_open(why));
}

static bool run_checked(const serial_program *compiled, const launch *grid, workspace *scratch, fault *why)
{
    check_run *run = run_begin(compiled->plan, grid);
    if (!run)
        return fault_set(why, SY_NO_MEMORY, "the host has no memory for the checker's shadow state");
    bool has_finished = serial_interpret(compiled, grid, scratch, why);
    return run_end(run, has_finished, why) && has_finished;
}

static bool compile(device *owner, ir_kernel *kernel, program **result, fault *why)
{
    if (owner == &devices[PROFILER])
        return profile_compile(kernel, isa, result, why);
    check_plan *plan = check_plan_of(kernel);
    run_prepare_plan(plan);
    return serial_compile(kernel, isa, plan, run_checked, result, why);
}

/* It lives in its kernel's context. */
static void destroy_program(device *owner, program *compiled)
{
    (void)owner, (void)compiled;
}

/* clang-format off */
#define COMMON_CALLS \
    .discover = discover, \
    .open = open_device, \
    .allocate = memory_device_allocate, \
    .release = memory_device_release, \
    .compile = compile, \
    .destroy_program = destroy_program, \
    .create_stream = cpu_create_stream, \
    .destroy_stream = cpu_destroy_stream, \
    .launch = cpu_launch, \
    .mark = cpu_mark, \
    .wait_on_device = cpu_wait_on_device, \
    .is_reached = cpu_is_reached, \
    .wait = cpu_wait, \
    .seconds_between = cpu_seconds_between, \
    .release_marker = cpu_release_marker
/* clang-format on */

const backend check_backend = {
    .name = "check",
    .note_freed = memory_note_freed,
    .instrument = check_instrument,
    .copy = memory_copy,
    .fill = memory_fill,
    COMMON_CALLS,
};

static const backend profile_backend = {.name = "profile", .copy = cpu_copy, .fill = cpu_fill, COMMON_CALLS};
