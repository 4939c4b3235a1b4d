/* A host access is a command that starts when sy_host_acquire returns, and retires at sy_host_release. */
#include "lib/core/buffer.h"
#include "lib/core/process.h"
#include "lib/core/wait.h"

#include <search.h>

/* What an access to no elements points at. */
static _Alignas(64) char no_elements;

/* The accesses that are held, or awaited, at one address. */
struct holding {
    uintptr_t address;
    size_t users;
    struct command *begun; /* a list, latest first */
};

static void *holdings;

static int compare(const void *left, const void *right)
{
    const struct holding *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static struct holding *find_holding(const void *data)
{
    struct holding **found =
        (struct holding **)tfind(&(struct holding){.address = (uintptr_t)data}, &holdings, compare);
    return found ? *found : NULL;
}

/* NULL if there is no memory. */
static struct holding *join_holding(const void *data)
{
    struct holding *holding = find_holding(data);
    if (!holding) {
        holding = malloc(sizeof *holding);
        if (!holding)
            return NULL;
        *holding = (struct holding){.address = (uintptr_t)data};
        if (!tsearch(holding, &holdings, compare)) {
            free(holding);
            return NULL;
        }
    }
    holding->users++;
    return holding;
}

static void leave_holding(struct holding *holding)
{
    if (--holding->users > 0)
        return;
    tdelete(holding, &holdings, compare);
    free(holding);
}

/* Unlocks. False if the access fails, because its data is bad. */
static bool begin(struct command *command, struct holding *holding)
{
    buffers_commit(command, NULL);
    command_commit(command);
    for (size_t i = 0; i < command->lists.edges.count; i++)
        if (command->lists.edges.items[i].from)
            wait_for(command->lists.edges.items[i].from->ticket);

    struct failure *failure = command->failure = buffers_find_bad_input(command);
    if (failure) {
        leave_holding(holding);
        command_retire(command);
        failure_return(failure);
        return false;
    }
    command->stage = STAGE_ON_HOST;
    command->next = holding->begun;
    holding->begun = command;
    wait_begin_hold(command);
    return true;
}

static void *refuse(fault *why)
{
    fault_prefix(why, "sy_host_acquire: ");
    error_raise(why);
    return NULL;
}

void *sy_host_acquire(sy_accessor accessor)
{
    if (!process_admits())
        return NULL;
    fault why;
    struct access access;
    place part;
    if (!buffer_resolve(accessor, &access, &why) || !buffer_locate(&access, NULL, &part, &why))
        return refuse(&why);
    if (access_is_empty(&access))
        return &no_elements;

    scheduler_lock();
    buffers_send_home();
    struct command *command = command_new(&(struct work){.kind = WORK_HOST_ACCESS}, NULL, HOST_SITE);
    bool is_prepared = command && buffers_prepare(command, NULL, &access, 1);
    if (is_prepared && wait_would_never_end(wait_begin_search(), command)) {
        command_discard(command);
        wait_refuse("sy_host_acquire");
        return NULL;
    }
    struct holding *holding = is_prepared ? join_holding(part.host) : NULL;
    if (!holding) {
        if (command)
            command_discard(command);
        scheduler_leave();
        fault_no_memory(&why);
        return refuse(&why);
    }
    bool has_begun = begin(command, holding);
    scheduler_leave();
    return has_begun ? part.host : NULL;
}

/* Ends the caller's latest access, or else another thread's. */
static void end(struct holding *holding)
{
    struct command **link = &holding->begun;
    while ((*link)->holder != wait_this_thread() && (*link)->next)
        link = &(*link)->next;
    struct command *command = *link;
    *link = command->next;
    leave_holding(holding);
    wait_end_hold(command);
    command_retire(command);
}

void sy_host_release(const void *data)
{
    if (!data || data == &no_elements || !process_admits())
        return;
    scheduler_lock();
    struct holding *holding = find_holding(data);
    bool is_held = holding && holding->begun;
    if (is_held)
        end(holding);
    scheduler_leave();
    if (!is_held)
        error_raise_invalid("sy_host_release: %p is not held through sy_host_acquire", data);
}
