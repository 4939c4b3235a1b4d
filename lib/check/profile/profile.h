/* What the device `profile` does differently from `check`. */
#ifndef PROFILE_H
#define PROFILE_H

#include "lib/backend.h"
#include "lib/cpu/machine.h"

/* Sees that the profile is written at exit. */
bool profile_open(fault *why);
bool profile_compile(ir_kernel *kernel, cpu_isa isa, program **result, fault *why);

#endif
