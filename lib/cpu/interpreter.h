/* Runs bytecode, a group at a time. */
#ifndef CPU_INTERPRETER_H
#define CPU_INTERPRETER_H

#include "lib/backend.h"
#include "lib/cpu/machine.h"
#include "lib/cpu/pool.h"
#include "lib/cpu/wave.h"

/* Bytecode with its handlers. It lives in the kernel's context. */
typedef struct {
    const char *name;
    bc_program bytecode;
    const step *steps;
} linked_program;

/* May fail through the kernel's context. */
linked_program interpreter_link(ir_kernel *kernel, cpu_isa isa);
/* Runs groups of the launch for as long as the job, whose items they are, gives any. */
void interpreter_run(const linked_program *linked, const launch *grid, job *task, workspace *memory);

/* ---- between the interpreter's own files ---- */

extern const handler_entry position_handlers[], atomic_handlers[], meeting_handlers[];

/* The waves of one group, as a list. */
typedef struct {
    wave *first;
    wave **end;
    size_t wave_bytes;
} wave_list;

typedef enum { GROUP_FINISHED, GROUP_NO_MEMORY, GROUP_STUCK } group_outcome;

/* Runs the waves to their end, through barriers and sub-group operations. */
group_outcome run_group(wave_list *waves);

#endif
