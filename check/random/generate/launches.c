/* A kernel's grids, parameters and arguments. Most launches repeat the one before, so that the runtime specialises on
   what it has seen; the last changes sizes, values, alignments and aliasing, to catch what it then assumes wrongly. */
#include "check/random/generate/generator.h"

enum { MOST_OFFSET = 4 };

static size_t volume(const size_t size[3])
{
    return size[0] * size[1] * size[2];
}

static void choose_group(generator *g, size_t group[3])
{
    static const unsigned sizes[][8] = {
        {32, 64, 64, 128, 256, 96, 16, 512}, {8, 16, 16, 32, 4, 2, 8, 1}, {4, 4, 8, 2, 2, 1, 16, 3}};
    static const unsigned ragged[] = {300, 20, 7};
    bool is_ragged = one_in(g, 3);
    do {
        for (unsigned d = 0; d < g->dimensions; d++)
            group[d] = is_ragged ? 1 + below(g, ragged[g->dimensions - 1]) : PICK(g, sizes[g->dimensions - 1]);
    } while (volume(group) > MOST_GROUP_ITEMS);
}

static sy_grid choose_grid(generator *g, const sy_grid *before)
{
    static const unsigned extents[] = {1500, 70, 18}, group_counts[] = {8, 4, 2};
    sy_grid grid = {{1, 1, 1}, {1, 1, 1}, .has_groups = g->has_groups};
    if (before && !one_in(g, 4))
        grid = *before;
    else if (g->has_groups)
        choose_group(g, grid.group);
    for (unsigned d = 0; d < g->dimensions; d++) {
        unsigned most = g->has_groups ? group_counts[g->dimensions - 1] : extents[g->dimensions - 1];
        grid.global[d] = grid.group[d] * (1 + below(g, volume(grid.group) > 200 ? (most + 1) / 2 : most));
        if (!g->has_groups && one_in(g, 3))
            grid.global[d] = sy_round_up(grid.global[d], d ? 4 : 32);
    }
    return grid;
}

static bool repeats(const generator *g, unsigned round)
{
    return round > 0 && round + 1 < g->round_count;
}

/* The last launch may change any one thing, or keep it. */
static bool keeps(generator *g, unsigned round)
{
    return round > 0 && (repeats(g, round) || one_in(g, 2));
}

void choose_grids(generator *g)
{
    static const unsigned dimensions[] = {1, 1, 1, 2, 2, 3}, round_counts[] = {1, 1, 2, MOST_ROUNDS};
    g->has_groups = below(g, 5) < 3;
    g->has_sub_groups = g->has_groups && one_in(g, 2);
    g->dimensions = PICK(g, dimensions);
    g->round_count = PICK(g, round_counts);
    sy_grid grid = {0};
    for (unsigned round = 0; round < g->round_count; round++) {
        grid = keeps(g, round) ? grid : choose_grid(g, round ? &grid : NULL);
        g->grids[round] = grid;
        if (volume(grid.global) > g->most_items)
            g->most_items = volume(grid.global);
        if (volume(grid.group) > g->most_group_items)
            g->most_group_items = volume(grid.group);
        g->has_short_sub_group |= volume(grid.group) % SY_SUB_GROUP_SIZE != 0;
    }
    g->input_count = (OWN_ELEMENTS + 1) * g->most_items + 2048;
}

static parameter *add_parameter(generator *g, signature *kernel, const char *declaration)
{
    IR_PUSH(g->context, kernel->parameters, (parameter){.declaration = declaration});
    return &kernel->parameters.items[kernel->parameters.count - 1];
}

static void add_value(generator *g, signature *kernel, const char *declaration, const char *pattern)
{
    parameter *added = add_parameter(g, kernel, declaration);
    const char *value = NULL;
    for (unsigned round = 0; round < g->round_count; round++) {
        value = keeps(g, round) ? value : fill_constants(g, U32, pattern);
        added->arguments[round] = value;
    }
}

static parameter *add_buffer(generator *g, signature *kernel, const object *of, unsigned count, const char *qualifier)
{
    bool is_read_only = !of->is_writable && is_readable(of);
    parameter *added = add_parameter(
        g, kernel, FORMAT(g, "%s%s *%s%s", is_read_only ? "const " : "", of->shape->name, qualifier, of->name));
    unsigned first = 0;
    for (unsigned round = 0; round < g->round_count; round++) {
        first = repeats(g, round) ? first : one_in(g, 4) ? below(g, MOST_OFFSET + 1) : 0;
        added->arguments[round] =
            FORMAT(g, "%s(%u, %u)", is_read_only ? "READ" : "READ_WRITE", kernel->buffers.count, first);
    }
    IR_PUSH(g->context, kernel->buffers,
            FORMAT(g, "{\"%s\", %u, sizeof(%s), %zu}", of->name, count + MOST_OFFSET, of->shape->name,
                   of->shape->float_size));
    return added;
}

static const shape *pick_buffer_shape(generator *g, bool is_output)
{
    for (;;) {
        const shape *picked = pick_shape(g);
        if (is_output ? picked->can_be_output : picked->can_be_input)
            return picked;
    }
}

static void add_input(scope *s, signature *kernel)
{
    generator *g = s->g;
    const char *name = new_name(g, "in");
    object input = {INPUT, name, FORMAT(g, "%s[$a]", name), pick_buffer_shape(g, false), GROUP, .is_shared = true};
    add_buffer(g, kernel, add_object(s, input), g->input_count + INPUT_SLACK, one_in(g, 4) ? "restrict " : "");
}

/* A twin has the same layout, and in some launches the same memory. */
static void add_output(scope *s, signature *kernel)
{
    static const char *const layouts[] = {"id",     "id",         "items - 1 - id",    "id + $x % 4 * items",
                                          "id * 3", "id * 2 + 1", "id * 4 + ($r & 3)", "id * 4 + $x % 4"};
    generator *g = s->g;
    unsigned layout = below(g, COUNT_OF(layouts)), count = OWN_ELEMENTS * g->most_items;
    bool has_twin = one_in(g, 4), is_columns = layout == 0 || layout == 3;
    object output = {is_columns ? COLUMNS : VARIABLE, new_name(g, "out"), .level = VARYING, true, true};
    output.shape = pick_buffer_shape(g, true);
    output.element = FORMAT(g, "%s[%s]", output.name, layouts[layout]);
    parameter original =
        *add_buffer(g, kernel, add_object(s, output), count, has_twin || !one_in(g, 4) ? "" : "restrict ");
    if (!has_twin)
        return;

    output.role = VARIABLE;
    output.name = new_name(g, "twin");
    output.element = FORMAT(g, "%s[%s]", output.name, layouts[layout]);
    output.is_writable = one_in(g, 2);
    parameter *twin = add_buffer(g, kernel, add_object(s, output), count, "");
    twin->arguments[g->round_count - 1] = original.arguments[g->round_count - 1];
}

static void add_tally(scope *s, signature *kernel)
{
    static const scalar types[] = {I32, U32, I64, U64, F32, F64};
    enum { BINS = 16 };
    generator *g = s->g;
    scalar type = PICK(g, types);
    object tally = {TALLY, new_name(g, "tally"), .shape = scalar_shape(g, type), VARYING, .is_shared = true};
    bool is_reduction = one_in(g, 2);
    tally.operation = is_reduction ? FORMAT(g, "sy_reduce_%s", PICK_TEXT(g, "add", "add", "min", "max"))
                                   : FORMAT(g, "sy_atomic_%s", pick_tally_operation(g, type));
    tally.element = FORMAT(g, "%s[%s]", tally.name, one_in(g, is_reduction ? 4 : 2) ? "$x % 16" : "$r");
    add_buffer(g, kernel, add_object(s, tally), BINS, "");
}

/* `n` ends grid-stride loops, mostly part of the way through a round. */
static void add_extent(scope *s, signature *kernel)
{
    generator *g = s->g;
    scalar type = I32 + below(g, 4);
    parameter *added = add_parameter(g, kernel, FORMAT(g, "%s n", scalar_names[type]));
    const char *value = NULL;
    for (unsigned round = 0; round < g->round_count; round++) {
        unsigned items = volume(g->grids[round].global), n = items * (1 + below(g, OWN_ELEMENTS));
        value = repeats(g, round) ? value : FORMAT(g, "%u", one_in(g, 4) ? n : n - below(g, items));
        added->arguments[round] = value;
    }
    add_object(s, (object){INDEX, "n", .shape = scalar_shape(g, type), GROUP, .bound = OWN_ELEMENTS * g->most_items});
}

signature choose_parameters(scope *s)
{
    generator *g = s->g;
    signature kernel = {0};
    add_buffer(g, &kernel, &(object){.name = "hashes", .shape = scalar_shape(g, U32), .is_writable = true},
               g->most_items, "");
    add_extent(s, &kernel);
    for (unsigned count = 1 + below(g, 2); count--;)
        add_input(s, &kernel);
    for (unsigned count = 1 + below(g, 2); count--;)
        add_output(s, &kernel);
    for (unsigned count = below(g, 3); count--;)
        add_tally(s, &kernel);
    if (one_in(g, 6)) {
        object tickets = {TICKETS, "tickets", .shape = scalar_shape(g, one_in(g, 2) ? U32 : U64)};
        add_buffer(g, &kernel, add_object(s, tickets), 2, "");
    }
    if (g->has_groups && one_in(g, 4)) {
        object board = {TILE, "boards", .shape = pick_buffer_shape(g, true), VARYING, true, true};
        add_buffer(g, &kernel, &board, g->most_items, "");
        board.name = "(boards + group * group_items)";
        board.element = FORMAT(g, "%s[lid]", board.name);
        add_object(s, board);
    }
    for (unsigned count = 1 + below(g, 3); count--;) {
        object value = {VARIABLE, new_name(g, "a"), .shape = pick_shape(g)};
        value.is_writable = one_in(g, 4);
        value.level = value.is_writable ? VARYING : GROUP;
        add_value(g, &kernel, FORMAT(g, "%s %s", value.shape->name, value.name),
                  FORMAT(g, scalar_of(value.shape) == SCALAR_COUNT ? "((%s)%s)" : "(%s)%s", value.shape->name,
                         value.shape->initialiser));
        add_object(s, value);
    }
    return kernel;
}

void write_case(generator *g, const signature *kernel, const shape *local_shape)
{
    line(g, "static void launch%u(const test_run *on)", g->seed);
    line(g, "{");
    for (unsigned round = 0; round < g->round_count; round++) {
        ir_text arguments = ir_text_new(g->context);
        for (unsigned i = 0; i < kernel->parameters.count; i++)
            ir_append(&arguments, ", %s", kernel->parameters.items[i].arguments[round]);
        size_t start = begin_part(g);
        line(g, "if (on->round == %u) LAUNCH(kernel%u%s);", round, g->seed, arguments.chars);
        end_part(g, start);
    }
    line(g, "}");

    line(g, "static const test_case case%u = {", g->seed);
    line(g, "%u, %u, %u, launch%u,", g->seed, g->round_count, kernel->buffers.count, g->seed);
    line(g, ".grids = {");
    for (const sy_grid *grid = g->grids; grid < g->grids + g->round_count; grid++) {
        const char *bytes = local_shape ? FORMAT(g, "%zu * sizeof(%s)", volume(grid->group), local_shape->name) : "0";
        const size_t *group = grid->group;
        line(g, "{{%zu, %zu, %zu}%s},", grid->global[0], grid->global[1], grid->global[2],
             g->has_groups ? FORMAT(g, ", {%zu, %zu, %zu}, %s, true", group[0], group[1], group[2], bytes) : "");
    }
    line(g, "},");
    line(g, ".buffers = {");
    for (unsigned i = 0; i < kernel->buffers.count; i++)
        line(g, "%s,", kernel->buffers.items[i]);
    line(g, "},");
    line(g, "};");
}
