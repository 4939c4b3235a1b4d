/* One test case from top to bottom: types, a table, a helper, the kernel and its launches. */
#include "check/random/generate/generator.h"

static scope outermost(generator *g, level control)
{
    return (scope){g, .trips = 1, control, .break_level = NEVER, NEVER, NEVER};
}

/* Operands without nesting keep declarations short. */
static const char *initialiser(const scope *s, level most, const shape *of)
{
    scope flat = *s;
    flat.trips = 0;
    return fill(&flat, most, U32, of->initialiser);
}

static void define_table(scope *s)
{
    generator *g = s->g;
    const shape *of = pick_shape(g);
    unsigned count = 2 + below(g, 7);
    const char *name = FORMAT(g, "table%u", g->seed);
    line(g, "static const %s %s[] = {", of->name, name);
    for (unsigned i = 0; i < count; i++)
        line(g, "%s,", fill_constants(g, U32, of->initialiser));
    line(g, "};");
    add_object(s, (object){VARIABLE, name, FORMAT(g, "%s[$x %% %u]", name, count), of, .level = GROUP});
}

static void declare_variable(scope *s)
{
    generator *g = s->g;
    object variable = {VARIABLE, new_name(g, "v"), .level = VARYING, .is_writable = true};
    variable.shape = pick_shape(g);
    if (one_in(g, 3))
        variable.level = g->has_sub_groups && one_in(g, 2) ? SUB_GROUP : GROUP;
    variable.level = s->is_helper ? VARYING : variable.level;
    const char *first = initialiser(s, variable.level, variable.shape);
    if (one_in(g, 5)) {
        variable.role = ARRAY;
        variable.bound = 2 + below(g, 7);
        variable.element = FORMAT(g, "%s[%s %% %u]", variable.name, PICK_TEXT(g, "$x", "$a", "$r"), variable.bound);
        line(g, "%s %s[%u] = {%s, %s};", variable.shape->name, variable.name, variable.bound, first,
             initialiser(s, variable.level, variable.shape));
    } else {
        line(g, "%s %s = %s;", variable.shape->name, variable.name, first);
    }
    add_object(s, variable);
}

static void note_variables(const scope *s)
{
    scope flat = *s;
    flat.trips = 0;
    for (const object *noted = s->objects; noted < s->objects + s->object_count; noted++) {
        if (!noted->is_writable || (noted->is_shared && noted->role != TILE))
            continue;
        const shape *of = noted->shape;
        size_t start = begin_part(s->g);
        for (unsigned i = below(s->g, (of->members.count + 2) / 3); i < of->members.count;
             i += (of->members.count + 2) / 3)
            write_pattern(&flat, VARYING, of->members.items[i].type, "NOTE(($T)%s%s);", noted->element,
                          of->members.items[i].path);
        end_part(s->g, start);
    }
}

/* It takes a value and a pointer, which may be into another address space at each call. */
static void define_helper(generator *g)
{
    scope s = outermost(g, VARYING);
    s.is_helper = true;
    s.leave = "return hash + $x;";
    const shape *value = pick_shape(g), *target = PICK(g, g->palette);
    add_object(&s, (object){VARIABLE, "value", .shape = value, VARYING, .is_writable = true});
    add_object(&s, (object){VARIABLE, "target", "(*target)", target, VARYING, .is_writable = true});
    line(g, "static u32 helper%u(u32 hash, %s value, %s *target)", g->seed, value->name, target->name);
    line(g, "{");
    declare_variable(&s);
    s.trips = 8;
    g->statements_left = 4;
    write_statements(&s, 3);
    note_variables(&s);
    line(g, "return hash;");
    line(g, "}");
    g->helper = FORMAT(g, "helper%u(hash, (%s)%s, ", g->seed, value->name, value->initialiser);
    g->helper_target = target;
}

static void declare_index(scope *s, scalar type, const char *name, const char *value, level known, unsigned bound)
{
    line(s->g, "const %s %s = %s;", scalar_names[type], name, value);
    add_object(s, (object){INDEX, name, .shape = scalar_shape(s->g, type), known, .bound = bound});
}

/* `id` and `size` are the names of built-ins. */
static const char *linear_id(generator *g, const char *id, const char *size)
{
    const char *text = FORMAT(g, "($T)%s(%u)", id, g->dimensions - 1);
    for (unsigned d = g->dimensions - 1; d--;)
        text = FORMAT(g, "(%s) * ($T)%s(%u) + ($T)%s(%u)", text, size, d, id, d);
    return text;
}

static const char *product(generator *g, const char *size)
{
    const char *text = FORMAT(g, "%s(0)", size);
    for (unsigned d = 1; d < g->dimensions; d++)
        text = FORMAT(g, "%s * %s(%u)", text, size, d);
    return text;
}

static void declare_positions(scope *s)
{
    generator *g = s->g;
    scalar type = one_in(g, 2) ? I32 : I32 + below(g, 4);
    unsigned items = g->most_items, group_items = g->most_group_items;
    declare_index(s, type, "id", fill(s, GROUP, type, linear_id(g, "sy_global_id", "sy_global_size")), VARYING, items);
    add_object(s, s->objects[s->object_count - 1]); /* the likeliest index */
    declare_index(s, type, "items", product(g, "sy_global_size"), GROUP, items);
    for (unsigned d = 0; g->dimensions > 1 && d < g->dimensions; d++) {
        unsigned bound = 0;
        for (unsigned round = 0; round < g->round_count; round++)
            bound = g->grids[round].global[d] > bound ? g->grids[round].global[d] : bound;
        declare_index(s, type, FORMAT(g, "%c", "xyz"[d]), FORMAT(g, "sy_global_id(%u)", d), VARYING, bound);
    }
    if (g->has_groups) {
        declare_index(s, type, "lid", fill(s, GROUP, type, linear_id(g, "sy_local_id", "sy_group_size")), VARYING,
                      group_items);
        declare_index(s, type, "group", fill(s, GROUP, type, linear_id(g, "sy_group_id", "sy_group_count")), GROUP, 16);
        declare_index(s, type, "group_items", product(g, "sy_group_size"), GROUP, group_items);
    }
    if (g->has_sub_groups) {
        declare_index(s, U32, "lane", "sy_lane_id()", VARYING, SY_SUB_GROUP_SIZE);
        declare_index(s, U32, "sub_group", "sy_sub_group_id()", SUB_GROUP, group_items / SY_SUB_GROUP_SIZE);
    }
}

/* Returns the shape of the one in dynamic local memory, if any. */
static const shape *declare_tiles(scope *s)
{
    generator *g = s->g;
    const shape *dynamic = NULL;
    scope before = *s;
    for (unsigned count = below(g, 3); count--;) {
        object tile = {TILE, new_name(g, "tile"), .level = VARYING, true, true};
        do
            tile.shape = pick_shape(g);
        while (!tile.shape->can_be_output && g->most_group_items > 64); /* a large struct would not fit */
        tile.element = FORMAT(g, "%s[lid]", tile.name);
        if (!dynamic && one_in(g, 3))
            line(g, "%s *%s = sy_local_memory();", (dynamic = tile.shape)->name, tile.name);
        else
            line(g, "SY_LOCAL %s %s[%u];", tile.shape->name, tile.name, g->most_group_items);
        line(g, "%s = (%s)%s;", tile.element, tile.shape->name, initialiser(&before, VARYING, tile.shape));
        add_object(s, tile);
    }
    return dynamic;
}

void write_kernel(generator *g)
{
    line(g, "\n/* ---- seed %u ---- */\n", g->seed);
    choose_grids(g);
    choose_statement_kinds(g);
    define_shapes(g);
    g->has_returns = one_in(g, 3);
    scope s = outermost(g, GROUP);
    if (one_in(g, 3))
        define_table(&s);
    if (one_in(g, 4))
        define_helper(g);

    signature kernel = choose_parameters(&s);
    ir_text parameters = ir_text_new(g->context);
    for (unsigned i = 0; i < kernel.parameters.count; i++)
        ir_append(&parameters, "%s%s", i ? ", " : "", kernel.parameters.items[i].declaration);
    line(g, "SY_KERNEL void kernel%u(%s)", g->seed, parameters.chars);
    line(g, "{");
    declare_positions(&s);
    const shape *local_shape = g->has_groups ? declare_tiles(&s) : NULL;
    if (g->has_returns) {
        s.leave = "{ hashes[id] ^= hash + $r; return; }";
        if (one_in(g, 3))
            line(g, "if (id >= n - n / 4) return;");
    }
    line(g, "u32 hash = 0;");
    for (unsigned count = 1 + below(g, 4); count--;)
        declare_variable(&s);

    for (g->statements_left = 6 + (int)below(g, 20); g->statements_left > 0;)
        write_statements(&s, 1);
    note_variables(&s);
    line(g, "hashes[id] = hashes[id] * 3 + hash;");
    line(g, "}");
    write_case(g, &kernel, local_shape);
}
