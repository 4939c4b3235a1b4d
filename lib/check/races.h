/* Each cell of memory keeps the stamps of its last plain write, and of two of the other accesses: the two that a later
   write is least likely to be ordered after. So a race that is reported is real, and very few are missed. */
#ifndef CHECK_RACES_H
#define CHECK_RACES_H

#include "lib/check/run.h"
#include "lib/cpu/wave.h"

/* One site's accesses to one region, by one sub-group. */
typedef struct {
    check_run *run;
    const region *target;
    stamp *writes, *firsts, *seconds; /* by cell. A second counts only beside a first of this launch */
    unsigned cell_shift;
    stamp own;                               /* of lane 0 */
    stamp stale;                             /* older stamps are of another launch, or another group's local memory */
    stamp group, barrier, sub_group_barrier; /* see `order` */
    bool is_plain;                           /* only plain reads and writes, and no promise of `restrict` to test */
} race_view;

/* False if there is no memory. */
bool races_view(race_view *view, check_run *run, const check_site *site, const region *target, uint32_t sub_group);

/* Any access. `is_silent` says that a write left the bytes as they were. */
void races_note(const race_view *view, size_t cell, stamp own, bool is_silent);

ALWAYS_INLINE bool races_is_plainly_before(const race_view *view, stamp earlier, stamp own)
{
    stamp difference = earlier ^ own;
    bool is_in_order = (earlier < view->barrier) | !(difference & STAMP_ITEM) |
                       (!(difference & STAMP_SUB_GROUP) & (earlier < view->sub_group_barrier));
    return (earlier < view->stale) | ((earlier >= view->group) & is_in_order);
}

ALWAYS_INLINE void races_keep(const race_view *view, size_t cell, stamp own)
{
    stamp first = view->firsts[cell];
    if (first < view->stale || (!((first ^ own) & STAMP_KIND) && races_is_plainly_before(view, first, own)))
        view->firsts[cell] = own;
    else if (((first ^ own) & STAMP_SUB_GROUP) || !((first ^ view->seconds[cell]) & STAMP_SUB_GROUP) ||
             races_is_plainly_before(view, view->seconds[cell], own))
        view->seconds[cell] = own;
}

/* These two are races_note, with the usual case inline. */

ALWAYS_INLINE void races_note_read(const race_view *view, size_t cell, stamp own)
{
    if (view->is_plain && races_is_plainly_before(view, view->writes[cell], own))
        races_keep(view, cell, own);
    else
        races_note(view, cell, own, false);
}

ALWAYS_INLINE void races_note_write(const race_view *view, size_t cell, stamp own, bool is_silent)
{
    stamp first = view->firsts[cell];
    if (view->is_plain && races_is_plainly_before(view, view->writes[cell], own) &&
        (first < view->stale ||
         (races_is_plainly_before(view, first, own) && races_is_plainly_before(view, view->seconds[cell], own))))
        view->writes[cell] = own;
    else
        races_note(view, cell, own, is_silent);
}

/* Reports the elements of an sy_overwrite that the launch has left out. */
void races_check_overwritten(check_run *run, const region *part);

#endif
