/* Runs a kernel's own C, as compiled with -g -O0, one work-item at a time and in order. */
#ifndef CPU_STEPPING_H
#define CPU_STEPPING_H

#include "lib/cpu/program.h"

/* Claims and runs groups like a cpu_runner. */
void step_through(sy_work_item_code *code, const ir_kernel *kernel, const launch *grid, job *task, workspace *memory);

#endif
