/* A kernel under the checker. Probes make its loads and stores, and tell of all that orders them. Its private and local
   variables are in the checker's memory.

   Two more values follow each one that may be undefined: a mask of its undefined bits, and its source, which is the
   number of the site that loaded it above the address that it came from. A pointer whose origin (see origins.h) is not
   known here is followed by the number of its region, which the checker gives it. */
#ifndef CHECK_PLAN_H
#define CHECK_PLAN_H

#include "spirv/check/origins.h"
#include "spirv/ir/probe.h"

enum { CHECK_SITE_BITS = 16, CHECK_ADDRESS_BITS = 64 - CHECK_SITE_BITS };

/* With the operands, and after the arrow the result. */
typedef enum {
    SITE_START,       /* -> the work-item's private memory */
    SITE_LOCAL_BASE,  /* -> the group's local memory */
    SITE_FIND_REGION, /* address -> region */
    SITE_LOAD,        /* address, region -> value */
    SITE_LOADED_MASK, /* -> the undefined bits of the work-item's last load */
    SITE_STORE,       /* address, region, value, undefined bits */
    SITE_ATOMIC,      /* address, region -> whether it may be made */
    SITE_USE,         /* undefined bits, source */
    SITE_FENCE,
    SITE_ARRIVE, /* mask of lanes: before a barrier or a collective */
    SITE_LEAVE,  /* likewise, after it */
    SITE_FAIL,
    SITE_ROLE_COUNT
} site_role;

/* A tree of shuffles over part of a sub-group adds up rubbish from absent lanes, in lanes whose sums are thrown away.
   So arithmetic passes such a value on, with this bit in its source, and it is a bug once it is stored or decides
   anything. */
enum { CHECK_WAS_COMPUTED = 1 };

static inline bool check_is_arithmetic(ir_op op)
{
    return (ir_ops[op].properties & IR_IS_PURE) && op != IR_PTR_ADD && op != IR_SELECT;
}

typedef enum { ACCESS_READ, ACCESS_ATOMIC_READ, ACCESS_WRITE, ACCESS_ATOMIC_WRITE, ACCESS_REDUCE } access_kind;

typedef struct {
    ir_probe probe;
    struct check_plan *plan;
    site_role role;
    uint32_t number;
    ir_op op; /* of the instruction that it watches */
    ir_location location;
    bool only_stores; /* a use that puts the value in memory */

    /* Accesses only. */
    access_kind kind;
    uint32_t bytes, align, origin;
    bool acquires;          /* an atomic whose result the work-item looks at */
    const ir_location *use; /* where what it reads is sure to be computed with, or NULL */
} check_site;

typedef struct {
    const ir_variable *variable;
    uint64_t offset; /* in a work-item's private memory, or the group's local memory */
} check_placement;

typedef struct check_plan {
    const ir_kernel *kernel;
    ir_origins origins;
    IR_LIST(check_site *) sites;
    uint32_t *strides;                   /* by origin: what the kernel takes its elements' size to be, or 0 */
    check_placement *placements;         /* of the variables that the kernel had */
    uint64_t private_bytes, local_bytes; /* with gaps; the launch's local memory follows */
    uint32_t align;                      /* of both */
    bool has_atomics, has_reductions, has_fences;
    struct check_run *run; /* the checker's: the launch in progress */
} check_plan;

/* Takes a kernel that is not lowered yet. Each pointer parameter gets an IR_ROLE_PART. */
void check_instrument(ir_kernel *kernel);
/* Of a kernel that was instrumented, and perhaps lowered since. */
check_plan *check_plan_of(const ir_kernel *kernel);

#endif
