/* Statements about memory: pointers, copies and atomics. */
#include "check/random/generate/generator.h"

#include <string.h>

typedef struct {
    const shape *shape; /* NULL for any */
    bool is_writable;
} target;

/* Counters are left out: their lives may be shorter than a pointer's. */
static bool is_target(const object *candidate, const void *wish)
{
    const target *wanted = wish;
    return is_readable(candidate) && candidate->role != INDEX &&
           (!wanted->shape || !strcmp(candidate->shape->name, wanted->shape->name)) &&
           (!wanted->is_writable || (candidate->is_writable && candidate->level == VARYING));
}

static const char *pick_element(const scope *s, const shape *of, bool is_writable)
{
    const object *picked = pick_object(s, is_target, &(target){of, is_writable});
    return picked ? picked->element : NULL;
}

/* The targets may lie in different address spaces. */
bool write_pointer_block(const scope *s)
{
    generator *g = s->g;
    bool is_writable = !one_in(g, 3);
    const object *first = pick_object(s, is_target, &(target){NULL, is_writable});
    if (!first)
        return false;
    const char *second = pick_element(s, first->shape, is_writable), *p = new_name(g, "p");
    const char *type = FORMAT(g, "%s%s", is_writable ? "" : "const ", first->shape->name);
    object pointer = {POINTER, p, FORMAT(g, "(*%s)", p), first->shape, VARYING, .is_writable = is_writable};

    line(g, "{");
    if (one_in(g, 4)) {
        write_pattern(s, VARYING, I32, "%s *%s[] = {&%s, &%s};", type, p, first->element, second);
        pointer.name = FORMAT(g, "%s[$x & 1]", p);
        pointer.element = FORMAT(g, "(*%s)", pointer.name);
    } else if (one_in(g, 5)) {
        write_pattern(s, VARYING, I32, "%s *%s = $c ? &%s : NULL;", type, p, first->element);
        pointer.element = FORMAT(g, "(*(%s ? %s : &%s))", p, p, second);
    } else {
        write_pattern(s, VARYING, I32, "%s *%s = $c ? &%s : &%s;", type, p, first->element, second);
    }
    scope inner = *s;
    add_object(&inner, pointer);
    const member *last = &first->shape->members.items[first->shape->members.count - 1];
    if (is_writable && one_in(g, 2))
        write_pattern(s, VARYING, last->type, "%s%s = $t;", pointer.element, last->path);
    write_block(&inner);
    write_pattern(s, VARYING, last->type, "NOTE(($T)%s%s);", pointer.element, last->path);
    line(g, "}");
    return true;
}

bool write_pointer_use(const scope *s)
{
    const object *pointer = pick_role(s, POINTER);
    if (!pointer)
        return false;
    const char *element = pick_element(s, pointer->shape, pointer->is_writable);
    if (one_in(s->g, 3))
        write_pattern(s, VARYING, I32, "NOTE(%s == &%s);", pointer->name, element);
    else
        write_pattern(s, VARYING, I32, "%s = &%s;", pointer->name, element);
    return true;
}

bool write_copy(const scope *s)
{
    const object *to = pick_object(s, is_target, &(target){NULL, true});
    if (to)
        write_pattern(s, VARYING, I32, "%s = %s;", to->element, pick_element(s, to->shape, false));
    return to != NULL;
}

/* Any bytes make a value of it, and it has no others. */
static bool is_plain_bytes(const shape *of)
{
    return of->can_be_output && !of->float_size;
}

bool write_bytes(const scope *s)
{
    const object *to = pick_object(s, is_target, &(target){NULL, true}), *from = pick_role(s, INPUT);
    if (!to || !is_plain_bytes(to->shape))
        return false;
    const char *whole = to->role == ARRAY ? to->name : to->element, *size = to->role == ARRAY ? whole : to->shape->name;
    const char *count = FORMAT(s->g, one_in(s->g, 2) ? "$x %% sizeof(%s)" : "$r %% sizeof(%s)", size);
    if (one_in(s->g, 3))
        write_pattern(s, VARYING, U8, "((u8 *)&%s)[%s] += $t;", whole, count);
    else if (from && one_in(s->g, 2))
        write_pattern(s, VARYING, U8, "memcpy(&%s, &%s, %s %% %d + 1);", whole, from->element, count, INPUT_SLACK);
    else
        write_pattern(s, VARYING, U8, "memset(&%s, $t, %s + 1);", whole, count);
    return true;
}

bool write_call(const scope *s)
{
    generator *g = s->g;
    const char *element = g->helper_target && !s->is_helper ? pick_element(s, g->helper_target, true) : NULL;
    if (!element || s->trips > 8)
        return false;
    write_pattern(s, VARYING, I32, "hash = %s&%s);", g->helper, element);
    return true;
}

const char *pick_tally_operation(generator *g, scalar type)
{
    return is_float(type) ? PICK_TEXT(g, "add", "sub", "min", "max")
                          : PICK_TEXT(g, "add", "add", "sub", "min", "max", "and", "or", "xor", "cas");
}

bool write_tally(const scope *s)
{
    generator *g = s->g;
    const object *tally = pick_role(s, TALLY);
    if (!tally)
        return false;
    scalar type = scalar_of(tally->shape);
    if (strcmp(tally->operation, "sy_atomic_cas") != 0) {
        /* Bits that are mostly left alone keep `and` and `or` from saturating. */
        const char *value = is_float(type)                     ? "($T)($b % 4)"
                            : strstr(tally->operation, "_or")  ? "($T)($x % 61 == 7) << ($x % $B)"
                            : strstr(tally->operation, "_and") ? "~(($T)($x % 61 == 7) << ($x % $B))"
                                                               : PICK_TEXT(g, "$t", "$t", "$k");
        write_pattern(s, VARYING, type, "%s(&%s, %s);", tally->operation, tally->element, value);
        return true;
    }
    line(g, "{");
    write_pattern(s, VARYING, type, "$T *at = &%s, step = $t, seen = sy_atomic_load(at), old;", tally->element);
    write_pattern(s, VARYING, type, "do old = seen; while ((seen = sy_atomic_cas(at, old, ($U)old + step)) != old);");
    line(g, "}");
    return true;
}

static bool is_own_word(const object *candidate, const void *wish)
{
    (void)wish;
    scalar type = scalar_of(candidate->shape);
    return candidate->is_writable && candidate->is_shared && type >= I32 && type <= U64;
}

/* No other work-item touches the word, so the result is certain. */
bool write_own_atomic(const scope *s)
{
    const object *own = pick_object(s, is_own_word, NULL);
    if (!own)
        return false;
    scalar type = scalar_of(own->shape);
    const char *at = fill(s, VARYING, type, own->element);
    line(s->g, "{");
    switch (below(s->g, 6)) {
    case 0:
        write_pattern(s, VARYING, type, "$T old = sy_atomic_cas(&%s, $c ? %s : $t, $t);", at, at);
        break;
    case 1:
        write_pattern(s, VARYING, type, "$T old = sy_atomic_load(&%s);", at);
        line(s->g, "%s();", PICK_TEXT(s->g, "sy_fence", "sy_group_fence"));
        write_pattern(s, VARYING, type, "sy_atomic_store(&%s, $t);", at);
        break;
    default:
        write_pattern(s, VARYING, type, "$T old = sy_atomic_%s(&%s, $t);",
                      PICK_TEXT(s->g, "add", "sub", "min", "max", "and", "or", "xor", "exchange"), at);
    }
    line(s->g, "NOTE(old);");
    line(s->g, "}");
    return true;
}

/* Who draws which ticket is left to chance, but not which tickets are drawn. */
bool write_ticket(const scope *s)
{
    const object *tickets = pick_role(s, TICKETS);
    if (!tickets)
        return false;
    line(s->g, "{");
    line(s->g, "%s ticket = sy_atomic_add(&%s[0], 1);", tickets->shape->name, tickets->name);
    line(s->g, "sy_atomic_add(&%s[1], ticket * ticket ^ ticket >> 3);", tickets->name);
    line(s->g, "}");
    return true;
}
