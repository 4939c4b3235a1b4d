/* Puts each kind of bug into words. */
#include "lib/check/run.h"

#include <inttypes.h>

enum { NULL_PAGE = 1 << 16 };

enum { STRAY_OUTSIDE, STRAY_WILD, STRAY_FREED, STRAY_READ_ONLY, STRAY_MISALIGNED };
enum { PLAIN_RACE, RESTRICT_RACE };
enum { UNDEFINED_USE, LEFT_OUT };

static finding *count(check_run *run, bug seen, uint64_t times)
{
    return run->is_group_astray || run->has_failed_assertion ? NULL : findings_count(&run->findings, &seen, times);
}

/* By its global id. */
static void append_item(finding *out, const check_run *run, uint64_t group, uint32_t item)
{
    const launch *grid = run->grid;
    uint64_t id[IR_DIMENSIONS];
    unsigned dimensions = 1;
    for (unsigned d = 0; d < IR_DIMENSIONS; d++) {
        id[d] = group % grid->groups[d] * grid->group_size[d] + item % grid->group_size[d];
        group /= grid->groups[d];
        item /= grid->group_size[d];
        if (grid->groups[d] * grid->group_size[d] > 1)
            dimensions = d + 1;
    }
    finding_append(out, "work-item %s%" PRIu64, dimensions > 1 ? "(" : "", id[0]);
    for (unsigned d = 1; d < dimensions; d++)
        finding_append(out, ", %" PRIu64 "%s", id[d], d + 1 == dimensions ? ")" : "");
}

static const char *verb_of(access_kind kind, bool is_past)
{
    static const char *const verbs[][2] = {
        [ACCESS_READ] = {"reads", "read"},
        [ACCESS_ATOMIC_READ] = {"atomically reads", "atomically read"},
        [ACCESS_WRITE] = {"writes", "wrote"},
        [ACCESS_ATOMIC_WRITE] = {"atomically updates", "atomically updated"},
        [ACCESS_REDUCE] = {"reduces into", "reduced into"},
    };
    return verbs[kind][is_past];
}

static void append_access(finding *out, const check_run *run, const check_site *site, uint32_t item)
{
    append_item(out, run, run->group, item);
    finding_append(out, " %s ", verb_of(site->kind, false));
}

/* ---- bounds ---- */

static unsigned variety_of(const region *own, const check_site *site, uint32_t item, uint64_t address)
{
    if (!own->name && !own->memory)
        return STRAY_WILD;
    if (own->memory && own->memory->is_freed)
        return STRAY_FREED;
    if (site->bytes > own->bytes || address - own->start - item * own->stride > own->bytes - site->bytes)
        return own->first && address < NULL_PAGE ? STRAY_WILD : STRAY_OUTSIDE;
    return address % site->align ? STRAY_MISALIGNED : STRAY_READ_ONLY;
}

void report_stray(check_run *run, const check_site *site, uint32_t item, const region *own, uint64_t address)
{
    unsigned variety = variety_of(own, site, item, address);
    finding *out = count(run, (bug){BUG_BOUNDS, variety, {site->location, site->location}}, 1);
    if (!out)
        return;
    append_access(out, run, site, item);
    if (variety == STRAY_WILD) {
        finding_append(out, "address %#" PRIx64 ", %s", address,
                       address < NULL_PAGE ? "through a NULL pointer" : "which is in no memory that it may reach");
        return;
    }
    region_append_element(out, own, item, address);
    if (variety == STRAY_OUTSIDE)
        region_append_extent(out, own);
    else if (variety == STRAY_FREED)
        finding_append(out, " that has been freed: a use after free");
    else if (variety == STRAY_MISALIGNED)
        finding_append(out, " at a misaligned address, %" PRIu64 " past a multiple of %u", address % site->align,
                       site->align);
    else if (own->is_constant)
        finding_append(out, ", which is constant");
    else
        finding_append(out, ", but %s is read-only, from sy_read", own->name);
}

/* ---- undefined values ---- */

void report_undefined(check_run *run, const check_site *load, const ir_location *use, uint32_t item, uint64_t address)
{
    finding *out = count(run, (bug){BUG_UNINIT, UNDEFINED_USE, {load->location, load->location}}, 1);
    if (!out)
        return;
    const region *target = &run->regions[load->origin];
    uint32_t owner = item;
    if (load->op != IR_SHUFFLE && load->origin == ORIGIN_UNKNOWN)
        target = &run->regions[region_at(run, address, item, false)];
    if (target->stride) /* it may have come by a shuffle */
        owner = (address - target->start) / target->stride;

    if (load->op == IR_SHUFFLE)
        finding_append(out, "a shuffle from an absent lane");
    else if (target->memory)
        region_append_element(out, target, owner, address);
    else
        finding_append(out, "what is loaded");
    finding_append(out, " is undefined here%s, and ",
                   target->access == SY_WRITE || target->access == SY_OVERWRITE ? " (its accessor only writes)" : "");
    append_item(out, run, run->group, item);
    finding_append(out, " uses it");
    if (use->line && (use->line != load->location.line || use->file != load->location.file)) {
        finding_append(out, " at ");
        finding_append_line(out, *use);
    }
}

void report_left_out(check_run *run, const region *part, uint64_t first_element, uint64_t left_out, stamp some_write)
{
    ir_location line = stamp_site(run->plan, some_write)->location;
    finding *out = count(run, (bug){BUG_UNINIT, LEFT_OUT + (part - run->regions), {line, line}}, left_out);
    if (out)
        finding_append(out, "%s[%" PRIu64 "] is never written, though sy_overwrite promises all %" PRIu64 " elements",
                       part->name, first_element, part->bytes / part->element_size);
}

/* ---- races and barriers ---- */

static finding *count_pair(check_run *run, unsigned variety, const region *target, uint64_t address, stamp later,
                           stamp earlier)
{
    const check_site *site = stamp_site(run->plan, later), *other = stamp_site(run->plan, earlier);
    finding *out = count(run, (bug){BUG_RACE, variety, {site->location, other->location}}, 1);
    if (!out)
        return NULL;
    append_access(out, run, site, stamp_item(later));
    region_append_element(out, target, stamp_item(later), address);
    finding_append(out, ", which ");
    append_item(out, run, order_group_of(&run->order, earlier), stamp_item(earlier));
    finding_append(out, " %s at ", verb_of(stamp_kind(earlier), true));
    finding_append_line(out, other->location);
    return out;
}

void report_race(check_run *run, const region *target, uint64_t address, stamp later, stamp earlier)
{
    finding *out = count_pair(run, PLAIN_RACE, target, address, later, earlier);
    if (!out)
        return;
    if (stamp_kind(later) == ACCESS_REDUCE || stamp_kind(earlier) == ACCESS_REDUCE)
        finding_append(out, ", but nothing else may touch a reduction's result");
    else if (earlier < run->order.group)
        finding_append(out, ", in another group");
    else
        finding_append(out, ", with no barrier between");
}

void report_restrict(check_run *run, const region *target, uint64_t address, stamp later, stamp earlier)
{
    finding *out = count_pair(run, RESTRICT_RACE, target, address, later, earlier);
    const region *other = &run->regions[stamp_site(run->plan, earlier)->origin];
    if (out)
        finding_append(out, " through %s: they overlap, but %s is restrict", other->name,
                       (target->is_restrict ? target : other)->name);
}

void report_barrier(check_run *run, const check_site *site, uint32_t item, const check_site *other_site,
                    uint32_t other_item)
{
    finding *out = count(run, (bug){BUG_BARRIER, 0, {site->location, other_site->location}}, 1);
    if (!out)
        return;
    append_item(out, run, run->group, item);
    finding_append(out, " waits here, but ");
    append_item(out, run, run->group, other_item);
    finding_append(out, " of its %s waits at ", ir_ops[site->op].properties & IR_MEETS_GROUP ? "group" : "sub-group");
    finding_append_line(out, other_site->location);
    if (site == other_site)
        finding_append(out, " with another mask");
    else if (site->location.line == other_site->location.line)
        finding_append(out, " in another call");
}
