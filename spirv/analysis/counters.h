/* Loops that count: do { ... i += step; } while (i < limit), with any comparison and perhaps other ways out. */
#ifndef IR_COUNTERS_H
#define IR_COUNTERS_H

#include "spirv/analysis/loops.h"
#include "spirv/analysis/ranges.h"

typedef struct {
    ir_block *entry, *latch; /* the header's only predecessors */
    ir_value *counter;       /* a phi of the header */
    ir_value *next;          /* counter + step */
    ir_value *step, *limit;  /* defined outside the loop */
    ir_value *test;          /* compares the limit with `next` or with `counter` */
    bool goes_on_if;         /* the value of `test` that lets the loop go on */
    bool counts_down;        /* the step is then a constant */
    ir_op order;             /* SLT or ULT: the loop goes on at least while the counter is short of the limit; or NE */
    uint64_t trips;          /* how often `test` lets the body run, if that is always the same; else 0 */
} ir_counter;

bool ir_find_counter(const ir_loop_forest *forest, const ir_range ranges[], const ir_loop *loop, ir_counter *result);

#endif
