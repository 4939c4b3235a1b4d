/* The devices `cpu` and `interp`, which work in the host's memory, and their commands. */
#include "lib/cpu/interpreter.h"
#include "lib/cpu/stream.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MEMORY_ALIGN = 64,
    SMALL_LAUNCH = 4096,     /* instructions times chunks: a few microseconds */
    SLICE_BYTES = 128 << 10, /* of a copy or a fill, for one thread */
};

typedef struct {
    device base;
    char name[64];
} cpu_device;

static struct {
    cpu_device devices[2];
    device *list[2];
    cpu_isa isa;
    bool are_settings_good;
    fault bad_setting;
} registry;

/* A bad setting is told when the device is opened: the CPU is always there. */
static bool discover(device *const **devices, size_t *count, fault *why)
{
    static const char *const ids[] = {"cpu", "interp"}, *const names[] = {"CPU", "CPU interpreter"};
    unsigned threads;
    registry.are_settings_good = cpu_choose_threads(&threads, &registry.bad_setting);
    registry.are_settings_good &= cpu_choose_isa(&registry.isa, &registry.bad_setting);
    pool_set_threads(threads);
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        cpu_device *entry = &registry.devices[i];
        snprintf(entry->name, sizeof entry->name, "%s (%s)", names[i], cpu_isa_names[registry.isa]);
        entry->base = (device){
            .info = {.id = ids[i],
                     .name = entry->name,
                     .has_double = true,
                     .has_pointers = true,
                     .concurrent_shared = true,
                     .compute_units = threads,
                     .max_group_size = CPU_MAX_GROUP_SIZE,
                     .local_bytes = CPU_LOCAL_BYTES,
                     .global_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE)},
            .backend = &cpu_backend,
            .target = {.has_generic_pointers = true,
                       .has_addresses = true,
                       .has_sub_groups = true,
                       .has_free_barriers = true,
                       .has_float_atomic_add = true,
                       .has_double_atomic_add = true},
            .shares_host_memory = true,
            .max_group = {CPU_MAX_GROUP_SIZE, CPU_MAX_GROUP_SIZE, CPU_MAX_GROUP_SIZE},
            .max_groups = {UINT64_C(1) << 31, UINT64_C(1) << 20, UINT64_C(1) << 12},
            .range_group_size = BC_MAX_LANES,
        };
        registry.list[i] = &entry->base;
    }
    *devices = registry.list;
    *count = COUNT_OF(registry.list);
    return cpu_streams_open(why);
}

static bool open_device(device *owner, fault *why)
{
    (void)owner;
    if (!registry.are_settings_good)
        *why = registry.bad_setting;
    return registry.are_settings_good;
}

static bool allocate(device *owner, allocation *memory, bool is_public, fault *why)
{
    (void)owner, (void)is_public;
    return posix_memalign(&memory->base, MEMORY_ALIGN, memory->bytes) == 0 ||
           fault_set(why, SY_NO_MEMORY, "out of host memory for %zu bytes", memory->bytes);
}

static void release(device *owner, allocation *memory)
{
    (void)owner;
    free(memory->base);
}

/* ---- programs ---- */

typedef struct {
    program base;
    ir_kernel *kernel;
    linked_program linked;
} cpu_program;

typedef struct {
    ir_kernel *kernel;
    cpu_program *result;
} compilation;

static void link_program(void *user)
{
    compilation *c = user;
    c->result = IR_NEW(c->kernel->context, cpu_program, 1);
    *c->result = (cpu_program){.kernel = c->kernel, .linked = interpreter_link(c->kernel, registry.isa)};
}

static bool compile(device *owner, ir_kernel *kernel, program **result, fault *why)
{
    (void)owner;
    compilation c = {.kernel = kernel};
    if (!fault_try(why, kernel->context, link_program, &c))
        return false;
    uint64_t used = c.result->linked.bytecode.local_bytes, room = CPU_LOCAL_BYTES + CPU_LOWERING_BYTES;
    if (used > room)
        return fault_set(why, SY_INVALID, "%llu bytes of local variables are past the device's limit of %d",
                         (unsigned long long)used, CPU_LOCAL_BYTES);
    c.result->base = (program){CPU_MAX_GROUP_SIZE, room - used < CPU_LOCAL_BYTES ? room - used : CPU_LOCAL_BYTES};
    *result = &c.result->base;
    return true;
}

/* It lives in its kernel's context. */
static void destroy_program(device *owner, program *compiled)
{
    (void)owner, (void)compiled;
}

/* ---- commands ---- */

/* A zeroed command of `size` bytes, followed by a copy of `data`. */
static void *new_command(size_t size, const void *data, size_t data_bytes, fault *why)
{
    char *block = malloc(size + data_bytes);
    if (!block) {
        fault_set(why, SY_NO_MEMORY, "out of memory for a command");
        return NULL;
    }
    memset(block, 0, size);
    if (data_bytes)
        memcpy(block + size, data, data_bytes);
    return block;
}

typedef struct {
    command base;
    const cpu_program *program;
    launch launch;
} launch_command;

static void run_launch(job *task, workspace *memory)
{
    const launch_command *self = (launch_command *)task;
    interpreter_run(&self->program->linked, &self->launch, task, memory);
}

static bool submit_launch(stream *line, program *compiled, const launch *grid, fault *why)
{
    const cpu_program *own = (cpu_program *)compiled;
    launch_command *self = new_command(sizeof *self, grid->arguments, own->kernel->argument_bytes, why);
    if (!self)
        return false;
    self->program = own;
    self->launch = *grid;
    self->launch.arguments = self + 1;

    const bc_program *bytecode = &own->linked.bytecode;
    uint64_t groups = grid->groups[0] * grid->groups[1] * grid->groups[2];
    uint64_t chunks = (grid->group_size[0] * grid->group_size[1] * grid->group_size[2] - 1) / BC_CHUNK_LANES + 1;
    self->base.job = (job){.item_count = groups, .work = run_launch};
    self->base.is_small =
        !bytecode->has_cycles && groups <= SMALL_LAUNCH / (chunks * (bytecode->code.count - bytecode->body));
    cpu_stream_submit(line, &self->base);
    return true;
}

/* A copy, or a fill with the pattern that follows this. The job's items are slices. */
typedef struct {
    command base;
    char *to;
    const char *from;
    size_t bytes, slice_bytes, pattern_bytes;
} transfer_command;

/* Doubles what is filled until that is a slice, which stays in the cache. */
static void fill_bytes(char *to, size_t bytes, const transfer_command *fill)
{
    memcpy(to, fill + 1, fill->pattern_bytes);
    for (size_t done = fill->pattern_bytes, more; done < bytes; done += more) {
        more = done < fill->slice_bytes ? done : fill->slice_bytes;
        more = more < bytes - done ? more : bytes - done;
        memcpy(to + done, to, more);
    }
}

static void run_transfer(job *task, workspace *memory)
{
    (void)memory;
    const transfer_command *self = (transfer_command *)task;
    for (uint64_t first, end; job_claim(task, &first, &end);) {
        size_t start = first * self->slice_bytes;
        size_t bytes = (end == task->item_count ? self->bytes : end * self->slice_bytes) - start;
        if (self->from)
            memmove(self->to + start, self->from + start, bytes);
        else
            fill_bytes(self->to + start, bytes, self);
    }
}

static bool submit_transfer(stream *line, transfer_command transfer, const void *pattern, fault *why)
{
    transfer_command *self = new_command(sizeof *self, pattern, transfer.pattern_bytes, why);
    if (!self)
        return false;
    *self = transfer;
    self->base.job = (job){.item_count = (self->bytes - 1) / self->slice_bytes + 1, .work = run_transfer};
    self->base.is_small = self->bytes <= SLICE_BYTES;
    cpu_stream_submit(line, &self->base);
    return true;
}

static char *address_of(place where)
{
    return where.allocation ? (char *)where.allocation->base + where.offset : where.host;
}

static bool submit_copy(stream *line, place to, place from, size_t bytes, fault *why)
{
    transfer_command copy = {
        .to = address_of(to), .from = address_of(from), .bytes = bytes, .slice_bytes = SLICE_BYTES};
    return submit_transfer(line, copy, NULL, why);
}

static bool submit_fill(stream *line, place to, size_t bytes, const void *pattern, size_t pattern_bytes, fault *why)
{
    transfer_command fill = {.to = address_of(to),
                             .bytes = bytes,
                             .slice_bytes = ir_align_up(SLICE_BYTES, pattern_bytes),
                             .pattern_bytes = pattern_bytes};
    return submit_transfer(line, fill, pattern, why);
}

const backend cpu_backend = {
    .name = "cpu",
    .discover = discover,
    .open = open_device,
    .allocate = allocate,
    .release = release,
    .compile = compile,
    .destroy_program = destroy_program,
    .create_stream = cpu_create_stream,
    .destroy_stream = cpu_destroy_stream,
    .launch = submit_launch,
    .copy = submit_copy,
    .fill = submit_fill,
    .mark = cpu_mark,
    .wait_on_device = cpu_wait_on_device,
    .is_reached = cpu_is_reached,
    .wait = cpu_wait,
    .seconds_between = cpu_seconds_between,
    .release_marker = cpu_release_marker,
};
