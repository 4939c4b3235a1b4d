/* Runs the code that scythe-cc made of a kernel. */
#ifndef CPU_HOST_CODE_H
#define CPU_HOST_CODE_H

#include "lib/cpu/machine.h"
#include "lib/cpu/program.h"

/* Replaces an interpreted program of the lowered kernel by one that runs host code wherever a launch has some that
   suits it. That lives in the kernel's context. */
bool prefer_host_code(const ir_kernel *kernel, cpu_isa isa, program **compiled, fault *why);

#endif
