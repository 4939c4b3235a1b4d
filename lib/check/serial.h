/* A kernel with probes, whose groups the interpreter runs in order on one thread. */
#ifndef CHECK_SERIAL_H
#define CHECK_SERIAL_H

#include "lib/cpu/machine.h"
#include "lib/cpu/program.h"

typedef struct serial_program serial_program;

/* Does a whole launch, of which serial_interpret is the middle. */
typedef bool serial_runner(const serial_program *compiled, const launch *grid, workspace *scratch, fault *why);

struct serial_program {
    cpu_program base;
    const cpu_program *interpreted;
    serial_runner *run;
    void *plan;
};

/* The program lives in the kernel's context. */
bool serial_compile(ir_kernel *kernel, cpu_isa isa, void *plan, serial_runner *run, program **result, fault *why);
bool serial_interpret(const serial_program *compiled, const launch *grid, workspace *scratch, fault *why);

#endif
