/* Statements at which a group or a sub-group meets. */
#include "check/random/generate/generator.h"

static bool group_can_meet(const scope *s)
{
    return s->g->has_groups && s->control == GROUP;
}

static bool sub_group_can_meet(const scope *s)
{
    return s->g->has_sub_groups && s->control <= SUB_GROUP;
}

bool write_barrier(const scope *s)
{
    if (sub_group_can_meet(s) && one_in(s->g, 2))
        line(s->g, "sy_sub_group_barrier();");
    else if (group_can_meet(s))
        line(s->g, "sy_barrier();");
    else
        return false;
    return true;
}

/* No jump may skip the barrier that ends a phase, and no older pointer may lead into the tile. */
static scope enter_phase(const scope *s, const object *tile, object changed)
{
    scope inner = *s;
    inner.break_level = inner.continue_level = inner.label_level = NEVER;
    inner.object_count = 0;
    for (const object *kept = s->objects; kept < s->objects + s->object_count; kept++)
        if (kept != tile && kept->role != POINTER)
            add_object(&inner, *kept);
    add_object(&inner, changed);
    return inner;
}

static object share_with_group(generator *g, const object *tile)
{
    object shared = {VARIABLE, tile->name, .shape = tile->shape, VARYING, .is_shared = true};
    scalar type = scalar_of(tile->shape);
    const char *index;
    if (type >= I32 && type <= U64 && one_in(g, 3)) {
        shared.role = TALLY;
        shared.operation = FORMAT(g, "sy_atomic_%s", pick_tally_operation(g, type));
        index = PICK_TEXT(g, "0", "$x % group_items", "$x % 8 % group_items");
    } else if (one_in(g, 4)) {
        shared.is_writable = true;
        index = PICK_TEXT(g, "group_items - 1 - lid", "(lid + 5) % group_items",
                          "lid % sy_group_size(0) * (group_items / sy_group_size(0)) + lid / sy_group_size(0)");
    } else if (one_in(g, 2)) {
        shared.level = GROUP;
        index = "$a % group_items";
    } else {
        index = PICK_TEXT(g, "$x % group_items", "lid > 0 ? lid - 1 : 0", "(lid + $r) % group_items",
                          "lid - sy_local_id(0) + $a % sy_group_size(0)");
    }
    shared.element = FORMAT(g, "%s[%s]", tile->name, index);
    return shared;
}

static object share_with_sub_group(generator *g, const object *tile)
{
    const char *index = "lid / 32 * 32 + $x % (group_items - lid / 32 * 32 < 32 ? group_items % 32 : 32)";
    return (object){VARIABLE,    tile->name, FORMAT(g, "%s[%s]", tile->name, index),
                    tile->shape, VARYING,    .is_shared = true};
}

/* Between two barriers, a tile is used in some other way than each work-item at its own element. */
bool write_tile_phase(const scope *s)
{
    generator *g = s->g;
    const object *tile = pick_role(s, TILE);
    bool is_narrow = sub_group_can_meet(s) && (s->control == SUB_GROUP || one_in(g, 4));
    if (!tile || !(is_narrow || group_can_meet(s)))
        return false;
    const char *barrier = is_narrow ? "sy_sub_group_barrier();" : "sy_barrier();";
    object shared = is_narrow ? share_with_sub_group(g, tile) : share_with_group(g, tile);
    scope inner = enter_phase(s, tile, shared);
    const member *first = tile->shape->members.items;

    write_pattern(s, VARYING, first->type, "%s%s = $t;", tile->element, first->path);
    line(g, "%s", barrier);
    if (shared.role == TALLY)
        write_tally(&inner);
    else
        write_pattern(&inner, VARYING, first->type, "NOTE(($T)%s%s);", shared.element, first->path);
    write_block(&inner);
    line(g, "%s", barrier);
    return true;
}

bool write_tree_sum(const scope *s)
{
    generator *g = s->g;
    const object *tile = pick_role(s, TILE);
    if (!tile || !group_can_meet(s) || scalar_of(tile->shape) > F64 || s->trips > 4)
        return false;
    unsigned half = 1;
    while (2 * half < g->most_group_items)
        half *= 2;
    line(g, "for (int half = %u; half > 0; half /= 2) {", half);
    line(g, "sy_barrier();");
    line(g, "if (lid < half && lid + half < group_items) %s[lid] %s %s[lid + half];", tile->name,
         tile->shape->float_size ? "+=" : "^=", tile->name);
    line(g, "}");
    line(g, "sy_barrier();");
    return true;
}

/* Sums stay exact and do not overflow; floats are whole numbers. */
static const char *shared_value(const scope *s, scalar *type)
{
    static const scalar types[] = {I16, I32, I32, U32, U32, I64, U64, F32, F32, F64};
    *type = PICK(s->g, types);
    return fill(s, VARYING, *type,
                *type == I32 || *type == F64 ? "($T)$h"
                : *type == I64               ? "($T)$w"
                : *type == F32               ? "($T)$b"
                                             : "$t");
}

static void write_result(const scope *s, const char *call, scalar type, level known, const char *guard)
{
    line(s->g, "{");
    line(s->g, "%s met = %s;", scalar_names[type], call);
    if (guard)
        line(s->g, "if (%s) met = 0;", guard);
    write_use(s, "met", type, known);
    line(s->g, "}");
}

bool write_collective(const scope *s)
{
    generator *g = s->g;
    if (!group_can_meet(s))
        return false;
    scalar type;
    const char *value = shared_value(s, &type), *call;
    level known = GROUP;
    if (one_in(g, 5)) {
        call = fill(s, VARYING, type = BOOL, PICK_TEXT(g, "sy_group_any($x % 97 == 1)", "sy_group_all($x % 97 != 1)"));
    } else if (one_in(g, 4) && !g->has_returns) {
        call = FORMAT(g, "sy_group_broadcast(%s, %s %% group_items)", value, fill(s, GROUP, U32, "$x"));
    } else if (one_in(g, 2)) {
        call = FORMAT(g, "sy_group_%s_add(%s)", PICK_TEXT(g, "inclusive", "exclusive"), value);
        known = VARYING;
    } else {
        call = FORMAT(g, "sy_group_reduce_%s(%s)", PICK_TEXT(g, "add", "min", "max"), value);
    }
    write_result(s, call, type, known, NULL);
    return true;
}

bool write_sub_group_call(const scope *s)
{
    generator *g = s->g;
    if (!sub_group_can_meet(s))
        return false;
    scalar type;
    const char *value = shared_value(s, &type);
    const char *call = one_in(g, 3) ? fill(s, VARYING, type = U32, "sy_ballot($c)")
                                    : FORMAT(g, "sy_sub_group_reduce_%s(%s)", PICK_TEXT(g, "add", "min", "max"), value);
    write_result(s, call, type, SUB_GROUP, NULL);
    return true;
}

bool write_shuffle(const scope *s)
{
    static const struct {
        const char *name, *source;
    } shuffles[] = {
        {"sy_shuffle", "by"},
        {"sy_shuffle_up", "sy_lane_id() - by"},
        {"sy_shuffle_down", "sy_lane_id() + by"},
        {"sy_shuffle_xor", "sy_lane_id() ^ by"},
    };
    generator *g = s->g;
    if (!sub_group_can_meet(s))
        return false;
    scalar type;
    const char *value = shared_value(s, &type), *guard = NULL;
    unsigned kind = below(g, COUNT_OF(shuffles));
    line(g, "{");
    write_pattern(s, VARYING, U32, "u32 by = %s;", PICK_TEXT(g, "$r", "$x % 32"));
    if (g->has_returns || g->has_short_sub_group) {
        line(g, "u32 absent = ~sy_ballot(true), source = %s;", shuffles[kind].source);
        guard = "source < 32 && absent >> source & 1";
    }
    write_result(s, FORMAT(g, "%s(%s, by)", shuffles[kind].name, value), type, VARYING, guard);
    line(g, "}");
    return true;
}
