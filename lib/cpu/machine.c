/* Asks CPUID, the scheduler, the control groups and the environment. */
#include "lib/cpu/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CORES = 16 * CPU_SETSIZE };

const char *const cpu_isa_names[CPU_ISA_COUNT] = {"generic", "avx2", "avx512"};

/* The same features as the options in local.mk. */
static cpu_isa best_isa(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("f16c") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                       __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")
                   ? CPU_AVX512
                   : CPU_AVX2;
#endif
    return CPU_GENERIC;
}

bool cpu_choose_isa(cpu_isa *isa, fault *why)
{
    const char *setting = getenv("SCYTHE_CPU_ISA");
    *isa = best_isa();
    if (!setting || !*setting)
        return true;
    for (cpu_isa cap = 0; cap < CPU_ISA_COUNT; cap++)
        if (strcmp(setting, cpu_isa_names[cap]) == 0) {
            *isa = cap < *isa ? cap : *isa;
            return true;
        }
    return fault_set(why, SY_INVALID, "SCYTHE_CPU_ISA is '%s', but must be avx512, avx2 or generic", setting);
}

/* The number that is the file's word of that index, or 0. */
static long long read_number(const char *folder, const char *name, unsigned word)
{
    char path[2 * PATH_MAX + 64], words[2][32] = {"", ""};
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    int count = fscanf(file, "%31s %31s", words[0], words[1]);
    fclose(file);
    return count > (int)word ? strtoll(words[word], NULL, 10) : 0;
}

static unsigned within_quota(unsigned cores, long long quota, long long period)
{
    return quota > 0 && period > 0 && (quota - 1) / period + 1 < cores ? (quota - 1) / period + 1 : cores;
}

/* A limit may stand on the process's control group or on any above it. The first version has other files. */
unsigned cpu_within_container(unsigned cores, const char *root, const char *membership)
{
    char line[PATH_MAX], folder[2 * PATH_MAX];
    snprintf(folder, sizeof folder, "%s", root);
    FILE *file = fopen(membership, "re");
    if (file) {
        while (fgets(line, sizeof line, file))
            if (strncmp(line, "0::", 3) == 0)
                snprintf(folder, sizeof folder, "%s%.*s", root, (int)strcspn(line + 3, "\n"), line + 3);
        fclose(file);
    }
    for (; strlen(folder) >= strlen(root); *strrchr(folder, '/') = '\0')
        cores = within_quota(cores, read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
    return within_quota(cores, read_number(root, "cpu/cpu.cfs_quota_us", 0),
                        read_number(root, "cpu/cpu.cfs_period_us", 0));
}

bool cpu_choose_threads(unsigned *threads, fault *why)
{
    cpu_set_t allowed[MAX_CORES / CPU_SETSIZE];
    bool is_known = sched_getaffinity(0, sizeof allowed, allowed) == 0;
    *threads = cpu_within_container(is_known ? CPU_COUNT_S(sizeof allowed, allowed) : 1, "/sys/fs/cgroup",
                                    "/proc/self/cgroup");

    const char *setting = getenv("SCYTHE_CPU_THREADS");
    if (!setting || !*setting)
        return true;
    char *end;
    long long cap = strtoll(setting, &end, 10);
    if (*end || cap < 1)
        return fault_set(why, SY_INVALID, "SCYTHE_CPU_THREADS is '%s', but must be a whole number from 1 up", setting);
    *threads = cap < *threads ? cap : *threads;
    return true;
}
