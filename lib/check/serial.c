#include "lib/check/serial.h"

#include "lib/cpu/interpreter.h"

/* The thread that claims the first group runs them all. */
static void run_alone(const cpu_program *compiled, const launch *grid, job *task, workspace *scratch)
{
    bool has_first = false;
    for (uint64_t first, end; job_claim(task, &first, &end);)
        has_first |= first == 0;
    const serial_program *self = (const serial_program *)compiled;
    fault why;
    if (!has_first || self->run(self, grid, scratch, &why))
        return;
    job_fail(task, why.status, "%s", why.message);
    fault *kept = task->failure;
    if (kept->status == SY_KERNEL_FAULT)
        kept->is_repeat = why.is_repeat;
}

typedef struct {
    job base;
    const cpu_program *interpreted;
    const launch *grid;
} whole_launch;

static void interpret(job *task, workspace *scratch)
{
    const whole_launch *whole = (const whole_launch *)task;
    whole->interpreted->run(whole->interpreted, whole->grid, task, scratch);
}

bool serial_interpret(const serial_program *compiled, const launch *grid, workspace *scratch, fault *why)
{
    whole_launch whole = {{.item_count = grid->groups[0] * grid->groups[1] * grid->groups[2], .work = interpret},
                          compiled->interpreted,
                          grid};
    job_part part;
    job_divide(&whole.base, &part, 1);
    job_work(&whole.base, 0, scratch);
    fault *failure = whole.base.failure;
    if (!failure)
        return true;
    *why = *failure;
    job_free_failure(failure);
    return false;
}

typedef struct {
    ir_context *context;
    serial_program *result;
} request;

static void allocate(void *user)
{
    request *wanted = user;
    wanted->result = IR_NEW(wanted->context, serial_program, 1);
}

bool serial_compile(ir_kernel *kernel, cpu_isa isa, void *plan, serial_runner *run, program **result, fault *why)
{
    program *inner;
    request wanted = {kernel->context, NULL};
    if (!interpreter_compile(kernel, isa, &inner, why) || !fault_try(why, kernel->context, allocate, &wanted))
        return false;
    const cpu_program *interpreted = (const cpu_program *)inner;
    *wanted.result = (serial_program){*interpreted, interpreted, run, plan};
    wanted.result->base.run = run_alone;
    wanted.result->base.longest_path = UINT32_MAX; /* it may have to wait for its turn */
    *result = &wanted.result->base.base;
    return true;
}
