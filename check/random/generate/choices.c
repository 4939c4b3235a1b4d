/* Random choices, names and the text that is being written. */
#include "check/random/generate/generator.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

unsigned below(generator *g, unsigned limit)
{
    assert(limit > 0);
    return next_random(&g->random) % limit;
}

bool one_in(generator *g, unsigned n)
{
    return below(g, n) == 0;
}

const char *new_name(generator *g, const char *stem)
{
    return FORMAT(g, "%s%u", stem, g->names++);
}

object *add_object(scope *s, object added)
{
    assert(s->object_count < MOST_OBJECTS);
    added.element = added.element ? added.element : added.name;
    s->objects[s->object_count] = added;
    return &s->objects[s->object_count++];
}

const object *pick_object(const scope *s, bool (*suits)(const object *, const void *), const void *wish)
{
    const object *picked = NULL;
    unsigned seen = 0;
    for (const object *candidate = s->objects; candidate < s->objects + s->object_count; candidate++) {
        /* What a nested statement declares is why it is there, so it counts for more. */
        unsigned weight = candidate + s->nesting >= s->objects + s->object_count ? 3 : 1;
        if (!suits(candidate, wish))
            continue;
        seen += weight;
        if (below(s->g, seen) < weight)
            picked = candidate;
    }
    return picked;
}

static bool has_role(const object *candidate, const void *wanted)
{
    return candidate->role == *(const role *)wanted;
}

const object *pick_role(const scope *s, role wanted)
{
    return pick_object(s, has_role, &wanted);
}

void line(generator *g, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        ir_fail(g->context, IR_NO_MEMORY, "out of memory");

    g->indent -= text[0] == '}';
    ir_append(&g->text, "%*s%s\n", 4 * g->indent, "", text);
    g->indent += length && text[length - 1] == '{';
    free(text);
}

size_t begin_part(generator *g)
{
    return g->text.length;
}

void end_part(generator *g, size_t start)
{
    unsigned part = g->parts++;
    g->text.length--;
    ir_append(&g->text, " // part %u\n", part);
    for (char *const *dropped = g->dropped_parts; *dropped; dropped++)
        if (strtoul(*dropped, NULL, 10) == part)
            g->text.chars[g->text.length = start] = '\0';
}
