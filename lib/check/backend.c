/* The device `check`: the interpreter with probes, on the CPU's streams and threads. The CPU's back end is discovered
   first, and sets those up. */
#include "lib/check/run.h"
#include "lib/check/serial.h"
#include "lib/cpu/commands.h"
#include "lib/cpu/stream.h"

#include <pthread.h>
#include <unistd.h>

static cpu_isa isa;

static bool discover(device *const **devices, size_t *count, fault *why)
{
    (void)why;
    static device checker, *const list[] = {&checker};
    checker = (device){
        .info = {.id = "check",
                 .name = "CPU interpreter with every access checked",
                 .has_double = true,
                 .has_pointers = true,
                 .compute_units = 1,
                 .max_group_size = CPU_MAX_GROUP_SIZE,
                 .local_bytes = CPU_LOCAL_BYTES,
                 .global_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 8},
        .backend = &check_backend,
        .target = {.has_generic_pointers = true,
                   .has_addresses = true,
                   .has_sub_groups = true,
                   .has_free_barriers = true,
                   .has_float_atomic_add = true,
                   .has_double_atomic_add = true},
        .max_group = {CPU_MAX_GROUP_SIZE, CPU_MAX_GROUP_SIZE, CPU_MAX_GROUP_SIZE},
        .max_groups = {INT64_MAX, INT64_MAX, INT64_MAX},
        .range_group_size = 256,
    };
    *devices = list;
    *count = COUNT_OF(list);
    return true;
}

static bool open_checker(device *owner, fault *why)
{
    (void)owner;
    return cpu_choose_isa(&isa, why) && (pthread_atfork(NULL, NULL, memory_reset_after_fork) == 0 ||
                                         fault_set(why, SY_NO_MEMORY, "the host is out of memory"));
}

static bool run_checked(const serial_program *compiled, const launch *grid, workspace *scratch, fault *why)
{
    check_run *run = run_begin(compiled->plan, grid);
    if (!run)
        return fault_set(why, SY_NO_MEMORY, "the host has no memory for the checker's shadow state");
    bool has_finished = serial_interpret(compiled, grid, scratch, why);
    return run_end(run, has_finished, why) && has_finished;
}

static bool compile_checked(device *owner, ir_kernel *kernel, program **result, fault *why)
{
    (void)owner;
    check_plan *plan = check_plan_of(kernel);
    run_prepare_plan(plan);
    return serial_compile(kernel, isa, plan, run_checked, result, why);
}

/* It lives in its kernel's context. */
static void destroy_program(device *owner, program *compiled)
{
    (void)owner, (void)compiled;
}

const backend check_backend = {
    .name = "check",
    .discover = discover,
    .open = open_checker,
    .allocate = memory_device_allocate,
    .release = memory_device_release,
    .note_freed = memory_note_freed,
    .instrument = check_instrument,
    .compile = compile_checked,
    .destroy_program = destroy_program,
    .create_stream = cpu_create_stream,
    .destroy_stream = cpu_destroy_stream,
    .launch = cpu_launch,
    .copy = memory_copy,
    .fill = memory_fill,
    .mark = cpu_mark,
    .wait_on_device = cpu_wait_on_device,
    .is_reached = cpu_is_reached,
    .wait = cpu_wait,
    .seconds_between = cpu_seconds_between,
    .release_marker = cpu_release_marker,
};
