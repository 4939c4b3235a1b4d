/* A launch's arguments: checking them against the parameters, and laying out the argument block. */
#ifndef CORE_ARGUMENTS_H
#define CORE_ARGUMENTS_H

#include "lib/core/module.h"
#include "lib/core/work.h"

/* One argument, as the device will see it. */
struct binding {
    const void *value;           /* unless the parameter is a pointer */
    place target;                /* of a pointer; all zero for NULL */
    size_t pointee_size;         /* 0 if unknown */
    const struct access *access; /* of a pointer that came from an accessor */
};

struct arguments {
    struct binding bindings[MAX_PARAMETERS];
    struct access accesses[MAX_PARAMETERS];
    size_t access_count;
    bool has_raw_pointer;
};

/* `values[i]` points at parameter i, or is NULL where `accessors[i]` stands for it. A fault names the parameter. */
bool arguments_bind(struct arguments *arguments, const struct kernel *kernel, struct engine *engine,
                    const void *const values[], const sy_accessor accessors[], fault *why);

/* `block` has the lowered kernel's `argument_bytes`. A piece's first group and the records buffer are left zero. */
void arguments_pack(char *block, const struct arguments *arguments, const struct variant *variant,
                    const struct shape *shape);
/* Does nothing if the kernel has no such parameter. */
void arguments_set_hidden(char *block, const ir_kernel *kernel, ir_role role, uint32_t which, uint64_t word);

#endif
