/* What this machine and the user's settings give the CPU devices: an instruction set and a number of threads. */
#ifndef CPU_MACHINE_H
#define CPU_MACHINE_H

#include "lib/fault.h"

/* Each includes those before it. */
typedef enum { CPU_GENERIC, CPU_AVX2, CPU_AVX512, CPU_ISA_COUNT } cpu_isa;

#ifdef __x86_64__
#define CPU_BUILT_ISAS(X) X(GENERIC, generic) X(AVX2, avx2) X(AVX512, avx512)
#else
#define CPU_BUILT_ISAS(X) X(GENERIC, generic)
#endif

extern const char *const cpu_isa_names[CPU_ISA_COUNT];

/* The best that the processor has and SCYTHE_CPU_ISA allows. */
bool cpu_choose_isa(cpu_isa *isa, fault *why);
/* One for each core that the affinity mask and the container allow, up to SCYTHE_CPU_THREADS. */
bool cpu_choose_threads(unsigned *threads, fault *why);
/* Caps `cores` by the quotas of the control groups at the absolute path `root`; `membership` is the process's list. */
unsigned cpu_within_container(unsigned cores, const char *root, const char *membership);

#endif
