/* Each work-item of a group is a coroutine, which runs until it meets the others or returns. */
#include "check/random/simulator.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { STACK_BYTES = 64 << 10, UNDEFINED = 0x7b7b };

typedef struct {
    enum { READY, WAITING, RETURNED } state;
    unsigned width, source;
    meeting_kind kind;
    int site;
    meeting_value value, result;
    bool has_context;
    jmp_buf context;
} work_item;

struct position here;
static const test_run *current;
static work_item items[MOST_GROUP_ITEMS];
static char stacks[MOST_GROUP_ITEMS][STACK_BYTES];
static jmp_buf scheduler;

/* swapcontext would make a system call at each switch. */
static void switch_context(jmp_buf from, jmp_buf to)
{
    if (!_setjmp(from))
        _longjmp(to, 1);
}

static void live(void)
{
    for (work_item *item = &items[here.linear_id];;) {
        current->test->launch(current);
        item->state = RETURNED;
        switch_context(item->context, scheduler);
    }
}

static void start(unsigned linear_id)
{
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[linear_id], .ss_size = STACK_BYTES};
    makecontext(&context, live, 0);
    items[linear_id].has_context = true;
    if (!_setjmp(scheduler))
        setcontext(&context);
}

static void split_id(size_t id[3], size_t linear_id, const size_t size[3])
{
    id[0] = linear_id % size[0];
    id[1] = linear_id / size[0] % size[1];
    id[2] = linear_id / size[0] / size[1];
}

static void resume(unsigned linear_id)
{
    here.linear_id = linear_id;
    split_id(here.local_id, linear_id, here.group_size);
    if (items[linear_id].has_context)
        switch_context(scheduler, items[linear_id].context);
    else
        start(linear_id);
}

meeting_value meet(unsigned width, meeting_kind kind, meeting_value value, unsigned source, int site)
{
    work_item *item = &items[here.linear_id];
    item->state = WAITING;
    item->width = width;
    item->kind = kind;
    item->value = value;
    item->source = source;
    item->site = site;
    switch_context(item->context, scheduler);
    return item->result;
}

static meeting_value fetch(const work_item *item, const work_item *party, unsigned count)
{
    if (item->source >= item->width)
        return item->value;
    return item->source < count && party[item->source].state != RETURNED ? party[item->source].value : UNDEFINED;
}

/* Lets the party go on if all that are left of it wait at one meeting of this width. */
static bool release(work_item *party, unsigned count, unsigned width)
{
    const work_item *first = NULL;
    meeting_value sum = 0, least = 0, most = 0;
    for (work_item *item = party; item < party + count; item++) {
        if (item->state == RETURNED)
            continue;
        if (item->state != WAITING || item->width != width || (first && item->site != first->site))
            return false;
        least = first && least < item->value ? least : item->value;
        most = first && most > item->value ? most : item->value;
        first = first ? first : item;
        sum += item->value;
    }

    meeting_value before = 0;
    for (work_item *item = party; item < party + count; item++) {
        if (item->state == RETURNED)
            continue;
        meeting_value results[] = {
            [MEET_SUM] = sum,       [MEET_INCLUSIVE_SUM] = before + item->value,
            [MEET_MINIMUM] = least, [MEET_EXCLUSIVE_SUM] = before,
            [MEET_MAXIMUM] = most,  [MEET_FETCH] = fetch(item, party, count),
        };
        item->result = results[item->kind];
        item->state = READY;
        before += item->value;
    }
    return first != NULL;
}

static void run_group(unsigned count, bool backwards)
{
    for (unsigned i = 0; i < count; i++)
        items[i].state = READY;
    for (bool goes_on = true; goes_on;) {
        for (unsigned i = 0; i < count; i++) {
            unsigned linear_id = backwards ? count - 1 - i : i;
            if (items[linear_id].state == READY)
                resume(linear_id);
        }
        goes_on = release(items, count, MOST_GROUP_ITEMS);
        for (unsigned first = 0; first < count; first += SY_SUB_GROUP_SIZE)
            goes_on |= release(items + first, count - first < SY_SUB_GROUP_SIZE ? count - first : SY_SUB_GROUP_SIZE,
                               SY_SUB_GROUP_SIZE);
    }
    for (unsigned i = 0; i < count; i++) {
        if (items[i].state != RETURNED) {
            fprintf(stderr, "seed %u: work-items wait at different meetings\n", current->test->seed);
            exit(1);
        }
    }
}

void simulate(const test_run *run, bool backwards)
{
    const sy_grid *grid = &run->test->grids[run->round];
    size_t groups = 1, group_items = 1;
    current = run;
    for (int d = 0; d < 3; d++) {
        here.group_size[d] = grid->has_groups ? grid->group[d] : 1;
        here.group_count[d] = grid->global[d] / here.group_size[d];
        group_items *= here.group_size[d];
        groups *= here.group_count[d];
    }
    for (size_t i = 0; i < groups; i++) {
        split_id(here.group_id, backwards ? groups - 1 - i : i, here.group_count);
        run_group(group_items, backwards);
    }
}
