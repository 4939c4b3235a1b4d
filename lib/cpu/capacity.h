/* What the CPU devices take. */
#ifndef CPU_CAPACITY_H
#define CPU_CAPACITY_H

enum {
    CPU_MAX_GROUP_SIZE = 1024,
    CPU_LOCAL_BYTES = 64 * 1024,
    CPU_LOWERING_BYTES = 32 * 1024, /* further local memory, for the scratch that lowering adds */
};

#endif
