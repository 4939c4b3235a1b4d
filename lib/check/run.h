/* One launch under the checker. Its groups run in order on one thread, so the same bugs are found each time. */
#ifndef CHECK_RUN_H
#define CHECK_RUN_H

#include "lib/check/findings.h"
#include "lib/check/memory.h"
#include "lib/check/order.h"

#include <scythe.h>

/* What a pointer may reach: an accessor's part, an allocation or a variable. */
typedef struct {
    const char *name; /* NULL if a stored pointer leads to it; an array's ends with its lengths */
    memory *memory;   /* NULL for none at all */
    uint64_t start, bytes;
    uint64_t stride;       /* from one work-item's to the next's, if it is private */
    uint64_t first;        /* the address of element 0 */
    uint64_t element_size; /* 0 if unknown */
    unsigned access;       /* an accessor's sy_access, or 0 */
    bool is_constant, is_restrict;
    bool may_race;
} region;

/* Where the lanes of a sub-group wait. */
typedef struct {
    uint32_t at_group, at_sub_group;
    uint32_t masks[IR_SUB_GROUP_SIZE];
    const check_site *sites[IR_SUB_GROUP_SIZE];
} waiting_lanes;

typedef struct check_run {
    const check_plan *plan;
    const launch *grid;
    uint32_t group_items;
    memory *private_memory, *local_memory;

    /* The plan's origins, and then the allocations that stored pointers have led to. */
    region *regions;
    uint32_t region_count, region_capacity, last_found;
    bool may_break_restrict;

    uint64_t group; /* its linear id */
    order order;
    waiting_lanes waiting[MAX_SUB_GROUPS];
    const check_site *group_meeting; /* where `first_arrival` waits, or NULL */
    uint32_t first_arrival;
    uint64_t loaded_masks[CPU_MAX_GROUP_SIZE];

    findings findings;
    uint64_t stray_accesses; /* in this group */
    bool is_group_astray;    /* its barriers went wrong, so more reports would only be their effects */
    bool has_failed_assertion, is_stopped, is_out_of_memory;
} check_run;

static inline uint32_t item_of(const ir_lanes *lanes, uint32_t lane)
{
    return lanes->sub_group * IR_SUB_GROUP_SIZE + lane;
}

/* What each probe does. */
#define OBSERVER(name) void name(check_run *run, const check_site *site, const ir_lanes *lanes)
typedef OBSERVER(observer);

/* ---- run.c ---- */

/* Gives each of the plan's sites its observer. */
void run_prepare_plan(check_plan *plan);
/* Between these two the plan's kernel may run, unless the first gives NULL for want of memory. */
check_run *run_begin(check_plan *plan, const launch *grid);
/* False if it found bugs. A kernel that has not finished may have left work-items waiting for each other. */
bool run_end(check_run *run, bool has_finished, fault *why);
void run_out_of_memory(check_run *run);

/* ---- regions.c ---- */

bool regions_set_up(check_run *run);
/* ORIGIN_UNKNOWN if there is none. It may move the run's regions. */
uint32_t region_at(check_run *run, uint64_t address, uint32_t item, bool is_write);
observer observe_find_region;

/* ---- accesses.c ---- */

observer observe_load, observe_store, observe_atomic;

/* ---- uses.c ---- */

observer observe_loaded_mask, observe_use;

/* ---- meetings.c ---- */

observer observe_arrival, observe_leaving;
void meetings_explain_deadlock(check_run *run);

/* ---- names.c ---- */

/* "tile[3][16]" or "byte 4 of pair"; and then ", but tile has 16 by 16 elements". */
void region_append_element(finding *out, const region *target, uint32_t item, uint64_t address);
void region_append_extent(finding *out, const region *target);

/* ---- reports.c ---- */

void report_stray(check_run *run, const check_site *site, uint32_t item, const region *own, uint64_t address);
void report_undefined(check_run *run, const check_site *load, const ir_location *use, uint32_t item, uint64_t address);
/* These two take the stamps of the later access and of the earlier. */
void report_race(check_run *run, const region *target, uint64_t address, stamp later, stamp earlier);
void report_restrict(check_run *run, const region *target, uint64_t address, stamp later, stamp earlier);
void report_barrier(check_run *run, const check_site *site, uint32_t item, const check_site *other_site,
                    uint32_t other_item);
void report_left_out(check_run *run, const region *part, uint64_t first_element, uint64_t left_out, stamp some_write);

#endif
