/* The built-ins of <scythe/kernel.h> have the host's bodies. Here each gets a first statement for a work-item, which
   goes through the sy_work_item of <scythe/module.h>. */
#include "tools/cc/split/stepping.h"

#include <string.h>

/* The layouts of sy_offer and sy_work_item. */
static const char declarations[] =
    "struct __scythe_offer { unsigned long bits, is_present; };\n"
    "struct __scythe_item { unsigned long positions[6][3]; void *local_memory; unsigned long index;\n"
    "  const struct __scythe_offer *(*meet)(unsigned, unsigned long); void (*fail)(const char *, const char *, "
    "unsigned); };\n"
    "const struct __scythe_item *" CURRENT_WORK_ITEM
    " __asm__(\"sy_module_work_item\") __attribute__((visibility(\"default\")));\n"
    "void __scythe_abort(const char *, const char *, unsigned, const char *) __asm__(\"__assert_fail\") "
    "__attribute__((noreturn));\n"
    "static __attribute__((nodebug, noreturn, unused)) void __scythe_fail(const char *m, const char *f, unsigned l, "
    "const char *n)\n"
    "{ if (" CURRENT_WORK_ITEM ") " CURRENT_WORK_ITEM "->fail(m, f, l); __scythe_abort(m, f, l, n); }\n";

#define GROUP "1024"
#define SUB_GROUP "32"

/* clang-format off */
#define POSITION(row, beyond) "return (unsigned)sy_dimension < 3 ? w->positions[" #row "][sy_dimension] : " #beyond ";"
#define MEET(party, value) \
    "union { unsigned long bits; __typeof__(" value ") v; } u = {0}; u.v = " value "; unsigned long own = w->index % " party ", i;" \
    "const struct __scythe_offer *all = w->meet(" party ", u.bits);"
#define FETCH(party, source) MEET(party, "sy_v") "i = " source "; if (i < " party " && all[i].is_present) u.bits = all[i].bits; return u.v;"
#define VOTE(party, first, next) \
    MEET(party, "sy_p") "unsigned t = " first "; for (i = 0; i < " party "; i++) if (all[i].is_present) t = " next "; return t;"

/* In the order of every other device: a tree over each sub-group's lanes, and then one sub-group after another. A scan
   takes the sub-groups before its own, and then `prefix`. */
#define COMBINE(party, OP, is_scan, prefix) \
    MEET(party, "sy_v") "__typeof__(sy_v) v[32], total = 0, prefix = " prefix "; _Bool has[32], has_total = 0;" \
    "unsigned long end = " is_scan " || " party " == 32 ? own + 1 : w->positions[3][0] * w->positions[3][1] * w->positions[3][2];" \
    "for (unsigned long first = 0; first < end; first += 32) { _Bool scans = " is_scan " && own - first < 32;" \
    "  for (i = 0; i < 32; i++) u.bits = all[first + i].bits, v[i] = u.v, has[i] = all[first + i].is_present;" \
    "  for (unsigned long width = 1, run; run = (own % 32 ^ width) & -width, width < 32; width *= 2) {" \
    "    if (scans && own & width && has[run]) prefix = " OP("v[run]", "prefix") ";" \
    "    for (i = 0; i < 32; i += 2 * width)" \
    "      if (has[i + width]) v[i] = has[i] ? " OP("v[i]", "v[i + width]") " : v[i + width], has[i] = 1; }" \
    "  if (scans) v[0] = prefix;" \
    "  if (has[0]) total = has_total ? " OP("total", "v[0]") " : v[0], has_total = 1; }" \
    "return total;"
#define REDUCE(party, OP) COMBINE(party, OP, "0", "0")
#define SUM(x, y) "(" x " + " y ")"
#define LEAST(x, y) "(" y " < " x " || " x " != " x " ? " y " : " x ")"
#define GREATEST(x, y) "(" y " > " x " || " x " != " x " ? " y " : " x ")"

static const struct {
    const char *name, *body;
} built_ins[] = {
    {"sy_global_id",            POSITION(0, 0)},
    {"sy_global_size",          POSITION(1, 1)},
    {"sy_local_id",             POSITION(2, 0)},
    {"sy_group_size",           POSITION(3, 1)},
    {"sy_group_id",             POSITION(4, 0)},
    {"sy_group_count",          POSITION(5, 1)},
    {"sy_lane_id",              "return w->index % " SUB_GROUP ";"},
    {"sy_sub_group_id",         "return w->index / " SUB_GROUP ";"},
    {"sy_local_memory",         "return w->local_memory;"},
    {"sy_barrier",              "w->meet(" GROUP ", 0);"},
    {"sy_sub_group_barrier",    "w->meet(" SUB_GROUP ", 0);"},
    {"sy_group_any",            VOTE(GROUP, "0", "t | all[i].bits")},
    {"sy_group_all",            VOTE(GROUP, "1", "t & all[i].bits")},
    {"sy_ballot",               VOTE(SUB_GROUP, "0", "t | all[i].bits << i")},
    {"sy_group_broadcast",      FETCH(GROUP, "sy_source")},
    {"sy_shuffle",              FETCH(SUB_GROUP, "sy_source % " SUB_GROUP)},
    {"sy_shuffle_up",           FETCH(SUB_GROUP, "own - sy_source")},
    {"sy_shuffle_down",         FETCH(SUB_GROUP, "own + sy_source")},
    {"sy_shuffle_xor",          FETCH(SUB_GROUP, "own ^ sy_source")},
    {"sy_group_reduce_add",     REDUCE(GROUP, SUM)},
    {"sy_group_reduce_min",     REDUCE(GROUP, LEAST)},
    {"sy_group_reduce_max",     REDUCE(GROUP, GREATEST)},
    {"sy_group_inclusive_add",  COMBINE(GROUP, SUM, "1", "sy_v")},
    {"sy_group_exclusive_add",  COMBINE(GROUP, SUM, "1", "0")},
    {"sy_sub_group_reduce_add", REDUCE(SUB_GROUP, SUM)},
    {"sy_sub_group_reduce_min", REDUCE(SUB_GROUP, LEAST)},
    {"sy_sub_group_reduce_max", REDUCE(SUB_GROUP, GREATEST)},
};
/* clang-format on */

void stepping_declare(ir_text *prelude)
{
    ir_append(prelude, "%s", declarations);
}

/* NULL unless the name is NAME or NAME__TYPE of a built-in. */
static const char *body_for(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(built_ins); i++) {
        size_t length = strlen(built_ins[i].name);
        if (strncmp(name, built_ins[i].name, length) == 0 && (!name[length] || strncmp(name + length, "__", 2) == 0))
            return built_ins[i].body;
    }
    return NULL;
}

void stepping_edit(edit_set *edits, const file_outline *outline)
{
    const source_file *source = outline->source;
    for (uint32_t i = 0; i < outline->names.count; i++) {
        const outline_name *name = &outline->names.items[i];
        const char *body = body_for(name->name);
        if (body && name->cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(name->cursor))
            edit_insert(edits, cursor_span(cursor_body(source->context, name->cursor)).start + 1,
                        ir_format(source->context,
                                  "const struct __scythe_item *w = " CURRENT_WORK_ITEM "; if (w) { %s }", body));
    }
    for (uint32_t i = 0; i < source->tokens.count; i++)
        if (source_token_is(source, i, "__assert_fail") &&
            !source_token_is(source, source_token_beside(source, i, -1), "void"))
            edit_replace(edits, source->tokens.items[i].span, "__scythe_fail");
}

static void define_entry(ir_text *out, CXCursor kernel, const ir_param params[], uint32_t index)
{
    CXType declared = clang_getCursorType(kernel), passed = clang_getCanonicalType(declared);
    ir_text arguments = ir_text_new(out->context);
    ir_append(out, "static __attribute__((nodebug)) void __scythe_entry_%u(const char *__block) {\n", index);
    for (int i = 0; i < clang_Cursor_getNumArguments(kernel); i++) {
        CXType type = clang_getArgType(passed, i);
        const char *spelling = type.kind == CXType_Pointer
                                   ? "void *"
                                   : string_take(out->context, clang_getTypeSpelling(clang_getArgType(declared, i)));
        ir_append(out, "__typeof_unqual__(%s) __a%d; __builtin_memcpy(&__a%d, __block + %lu, sizeof __a%d);\n",
                  spelling, i, i, (unsigned long)params[i].offset, i);
        ir_append(&arguments, "%s__a%d", i ? ", " : "", i);
    }
    ir_append(out, "%s(%s); }\n", cursor_name(out->context, kernel), arguments.chars);
}

void stepping_define(ir_text *out, const file_outline *outline, const ir_module *module)
{
    for (uint32_t i = 0; i < outline->kernels.count; i++)
        define_entry(out, outline->kernels.items[i], module->kernels.items[i]->params.items, i);
    ir_append(out, "static __attribute__((nodebug)) void (*const " STEPPING_ENTRIES "[])(const char *) = {");
    for (uint32_t i = 0; i < outline->kernels.count; i++)
        ir_append(out, "__scythe_entry_%u, ", i);
    ir_append(out, "};\n");
}
