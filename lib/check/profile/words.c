/* The profile in words, and as text. */
#include "lib/check/profile/ledger.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

static PRINTF_LIKE(2) void add(wording *words, const char *format, ...)
{
    size_t length = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + length, sizeof words->text - length, format, arguments);
    va_end(arguments);
}

static void add_count(wording *words, uint64_t count, const char *one, const char *several)
{
    add(words, "%" PRIu64 " %s", count, count == 1 ? one : several);
}

/* Of one line, or with NULL of the whole kernel. */
static charge sum_up(const account *kernel, cost_kind kind, const ir_location *line)
{
    charge total = {0};
    for (uint32_t i = 0; i < kernel->entries.count; i++) {
        const entry *next = kernel->entries.items[i];
        if (next->kind == kind && (!line || (next->line.file == line->file && next->line.line == line->line))) {
            total.cost += next->total.cost;
            total.least += next->total.least;
        }
    }
    return total;
}

static void add_intensity(wording *words, const account *kernel, const ir_location *line)
{
    uint64_t operations = sum_up(kernel, COST_ARITHMETIC, line).cost;
    uint64_t bytes = sum_up(kernel, COST_GLOBAL, line).cost * SECTOR_BYTES;
    add_count(words, operations, "operation", "operations");
    if (bytes)
        add(words, ", %.2f for each byte moved", (double)operations / (double)bytes);
}

wording account_heading(const account *kernel)
{
    wording words = {""};
    add_count(&words, kernel->launches, "launch, ", "launches, ");
    add_count(&words, kernel->sub_groups, "sub-group", "sub-groups");
    return words;
}

wording account_summary(const account *kernel)
{
    wording words = {""};
    charge global = sum_up(kernel, COST_GLOBAL, NULL), local = sum_up(kernel, COST_LOCAL, NULL);
    add_count(&words, global.cost, "transaction", "transactions");
    add(&words, " (fewest %" PRIu64 "); ", global.least);
    add_count(&words, local.cost - local.least, "bank conflict; ", "bank conflicts; ");
    double lanes = (double)kernel->instructions * IR_SUB_GROUP_SIZE;
    add(&words, "lanes %.0f%% busy; ", lanes > 0 ? 100 * (double)kernel->busy_lanes / lanes : 0);
    add_intensity(&words, kernel, NULL);
    return words;
}

wording entry_verdict(const account *kernel, const entry *self)
{
    wording words = {""};
    uint64_t cost = self->total.cost, least = self->total.least;
    switch (self->kind) {
    case COST_GLOBAL:
        add_count(&words, cost, "transaction", "transactions");
        if (cost == least)
            add(&words, ", the fewest possible");
        else
            add(&words, ", %.2f times the fewest possible", (double)cost / (double)least);
        break;
    case COST_LOCAL:
        add_count(&words, cost - least, "bank conflict in ", "bank conflicts in ");
        add_count(&words, self->requests, "request", "requests");
        break;
    case COST_ATOMIC:
        add(&words, "%" PRIu64 " of %" PRIu64 " atomics collide within their sub-group", cost - least, cost);
        break;
    case COST_BRANCH:
        add(&words, "diverges %" PRIu64 " of ", cost - least);
        add_count(&words, self->requests, "time", "times");
        break;
    default:
        add_intensity(&words, kernel, &self->line);
    }
    return words;
}

static wording place_of(const entry *self)
{
    wording words = {""};
    add(&words, "%s:%u", basename(self->line.file), self->line.line);
    return words;
}

static wording action_of(const entry *self)
{
    wording words = {""};
    add(&words, "%s %s", self->verb, self->name);
    return words;
}

static int widest(const account *kernel, wording (*column)(const entry *self))
{
    size_t width = 0;
    for (uint32_t i = 0; i < kernel->entries.count; i++)
        if (strlen(column(kernel->entries.items[i]).text) > width)
            width = strlen(column(kernel->entries.items[i]).text);
    return (int)width;
}

void write_text(FILE *out, const ledger *book)
{
    for (uint32_t i = 0; i < book->accounts.count; i++) {
        const account *kernel = book->accounts.items[i];
        fprintf(out, "scythe: profile of kernel '%s': %s\n", kernel->name, account_heading(kernel).text);
        int place_width = widest(kernel, place_of), action_width = widest(kernel, action_of);
        for (uint32_t j = 0; j < kernel->entries.count; j++) {
            const entry *next = kernel->entries.items[j];
            fprintf(out, "  %-*s  %-*s  %s\n", place_width, place_of(next).text, action_width, action_of(next).text,
                    entry_verdict(kernel, next).text);
        }
        fprintf(out, "  in all: %s\n", account_summary(kernel).text);
    }
}
