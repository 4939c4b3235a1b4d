#include "lib/check/findings.h"

#include <inttypes.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CLOSING_WORDS = 100 }; /* bytes kept for them */

/* Hashes of the bugs that the process has been told of. */
static void *told;

static bool is_same_line(ir_location a, ir_location b)
{
    return a.line == b.line && (a.file == b.file || (a.file && b.file && strcmp(a.file, b.file) == 0));
}

static bool is_same_bug(const bug *a, const bug *b)
{
    return a->kind == b->kind && a->variety == b->variety &&
           ((is_same_line(a->lines[0], b->lines[0]) && is_same_line(a->lines[1], b->lines[1])) ||
            (is_same_line(a->lines[0], b->lines[1]) && is_same_line(a->lines[1], b->lines[0])));
}

finding *findings_count(findings *self, const bug *seen, uint64_t times)
{
    for (uint32_t i = 0; i < self->count; i++)
        if (is_same_bug(&self->items[i].bug, seen)) {
            self->items[i].count += times;
            return NULL;
        }
    if (self->count == MAX_FINDINGS) {
        self->has_more = true;
        return NULL;
    }
    static const char *const names[] = {
        [BUG_BOUNDS] = "bounds", [BUG_RACE] = "race", [BUG_BARRIER] = "barrier", [BUG_UNINIT] = "uninit"};
    finding *added = &self->items[self->count++];
    *added = (finding){.bug = *seen, .count = times};
    finding_append(added, "%s: ", names[seen->kind]);
    finding_append_line(added, seen->lines[0]);
    finding_append(added, ": ");
    return added;
}

static void append_list(char *text, size_t size, const char *format, va_list arguments)
{
    size_t length = strlen(text);
    vsnprintf(text + length, size - length, format, arguments);
}

void finding_append(finding *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(self->text, sizeof self->text, format, arguments);
    va_end(arguments);
}

void finding_append_line(finding *self, ir_location line)
{
    enum { LONGEST_PATH = 120 };
    const char *file = line.file ? line.file : "(unknown)";
    if (strstr(self->text, file) || strlen(file) > LONGEST_PATH)
        file = basename(file);
    finding_append(self, "%s:%u", file, line.line);
}

/* ---- the message ---- */

static PRINTF_LIKE(2) void append(fault *why, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
}

/* A load that races with the write which was meant to define its value has one bug, not two. */
static bool follows_from_race(const findings *self, const bug *effect)
{
    for (uint32_t i = 0; effect->kind == BUG_UNINIT && i < self->count; i++) {
        const bug *cause = &self->items[i].bug;
        if (cause->kind == BUG_RACE && !is_same_line(cause->lines[0], cause->lines[1]) &&
            (is_same_line(cause->lines[0], effect->lines[0]) || is_same_line(cause->lines[1], effect->lines[0])))
            return true;
    }
    return false;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = ir_hash(hash, (unsigned char)*text);
    return hash;
}

static int compare_hashes(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

/* Remembers it too. */
static bool has_been_told(const char *kernel, const bug *seen)
{
    uint64_t lines = 0;
    for (unsigned i = 0; i < COUNT_OF(seen->lines); i++)
        lines += hash_text(seen->lines[i].line, seen->lines[i].file);
    const void *key = (const void *)hash_text(ir_hash(ir_hash(lines, seen->kind), seen->variety), kernel);
    bool is_known = tfind(key, &told, compare_hashes) != NULL;
    tsearch(key, &told, compare_hashes);
    return is_known;
}

void findings_tell(const findings *self, const char *kernel, bool has_stopped, fault *why)
{
    fault_set(why, SY_KERNEL_FAULT, "kernel '%.200s':", kernel);
    why->is_repeat = true;
    uint32_t untold = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const finding *next = &self->items[i];
        if (follows_from_race(self, &next->bug))
            continue;
        if (strlen(why->message) + strlen(next->text) + CLOSING_WORDS > sizeof why->message) {
            untold++;
            continue;
        }
        why->is_repeat &= has_been_told(kernel, &next->bug);
        if (next->count == 1)
            append(why, "\n  %s (once)", next->text);
        else
            append(why, "\n  %s (%" PRIu64 " times)", next->text, next->count);
    }
    if (untold)
        append(why, "\n  and %s%u more", self->has_more ? "over " : "", untold);
    if (has_stopped)
        append(why, "\n  the launch was stopped");
}
