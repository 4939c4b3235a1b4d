/* Makes the host's half of a file: the stubs, and the descriptor of <scythe/module.h>.

   The text is past preprocessing and under the user's packing, so it cannot use that header. Each struct of the
   descriptor is filled in here instead, and written out as an array of pointer-sized words. */
#include "tools/cc/split/host.h"

#include "tools/cc/split/edits.h"
#include <inttypes.h>
#include <string.h>

#define DATA "static __attribute__((nodebug)) "
#define IMPORTED(name) " __asm__(\"" name "\") __attribute__((visibility(\"default\")));\n"

enum { MODULE_WORDS = sizeof(sy_module_info) / sizeof(void *) };

/* Clang has given the warnings already, on the source as written. */
static const char no_warnings[] = "#pragma clang diagnostic ignored \"-Weverything\"\n";

static const char runtime_calls[] = "void __scythe_register(const void *)" IMPORTED(
    "sy_module_register") "void __scythe_unregister(const void *)" IMPORTED("sy_module_unregister") "void "
                                                                                                    "__scythe_submit("
                                                                                                    "const void *, "
                                                                                                    "unsigned, const "
                                                                                                    "void *const "
                                                                                                    "*)" IMPORTED("sy_"
                                                                                                                  "modu"
                                                                                                                  "le_"
                                                                                                                  "subm"
                                                                                                                  "it");

/* Priority 100 comes before any constructor of the user's, and after any destructor. */
static const char registration[] = "static __attribute__((nodebug, constructor(100))) void __scythe_load(void)\n"
                                   "{ __scythe_register(__scythe_module); }\n"
                                   "static __attribute__((nodebug, destructor(100))) void __scythe_unload(void)\n"
                                   "{ __scythe_unregister(__scythe_module); }\n";

/* ---- stubs ---- */

/* Sees to it that the parameter has a name and an address. */
static const char *expose_parameter(edit_set *edits, CXCursor parameter, int index)
{
    const source_file *source = edits->source;
    text_span span = cursor_span(parameter);
    for (uint32_t i = source_token_from(source, span.start); i < source_token_from(source, span.end); i++)
        if (source_token_is(source, i, "register"))
            edit_replace(edits, source->tokens.items[i].span, "");

    const char *name = cursor_name(source->context, parameter);
    if (!*name) {
        name = ir_format(source->context, " __scythe_parameter_%d ", index);
        edit_insert(edits, cursor_offset(parameter), name);
    }
    return name;
}

static void replace_by_stub(edit_set *edits, CXCursor kernel, uint32_t index)
{
    ir_context *context = edits->source->context;
    ir_text stub = ir_text_new(context);
    ir_append(&stub, "{ __scythe_submit(__scythe_module, %u, (const void *const[]){", index);
    for (int i = 0; i < clang_Cursor_getNumArguments(kernel); i++)
        ir_append(&stub, "(const void *)&%s, ", expose_parameter(edits, clang_Cursor_getArgument(kernel, i), i));
    ir_append(&stub, "0}); }");
    edit_replace(edits, cursor_span(cursor_body(context, kernel)), stub.chars);
}

/* ---- the descriptor ---- */

/* The C expression for each pointer of a struct, by its word. */
typedef const char *const word_links[MODULE_WORDS];
#define LINK(type, field) [offsetof(type, field) / sizeof(void *)]

static void append_words(ir_text *out, const void *record, size_t bytes, word_links links)
{
    for (size_t i = 0; i < bytes / sizeof(void *); i++) {
        uintptr_t word;
        memcpy(&word, (const char *)record + i * sizeof word, sizeof word);
        if (links[i])
            ir_append(out, "(const void *)%s, ", links[i]);
        else
            ir_append(out, "(const void *)%#" PRIxPTR "UL, ", word);
    }
    ir_append(out, "\n");
}

static const char *quoted(ir_context *context, const char *text)
{
    return c_string(context, text, strlen(text));
}

/* `type` is the one that is passed: an array has become a pointer. */
static sy_parameter_info describe_parameter(CXType type)
{
    sy_parameter_info info = {.size = clang_Type_getSizeOf(type)};
    if (type.kind != CXType_Pointer)
        return info;
    CXType pointee = clang_getPointeeType(type);
    long long size = clang_Type_getSizeOf(pointee), align = clang_Type_getAlignOf(type_without_arrays(pointee));
    bool is_void = pointee.kind == CXType_Void;
    info.flags = SY_PARAMETER_POINTER | (type_is_const(pointee) ? SY_PARAMETER_TO_CONST : 0);
    info.pointee_size = size > 0 && !is_void ? size : 0;
    info.pointee_align = align > 0 && !is_void ? align : 1;
    return info;
}

static void append_parameters(ir_text *out, CXCursor kernel, uint32_t index)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(kernel));
    ir_append(out, DATA "const void *const __scythe_parameters_%u[] = {\n", index);
    for (int i = 0; i < clang_Cursor_getNumArguments(kernel); i++) {
        sy_parameter_info info = describe_parameter(clang_getArgType(type, i));
        const char *name = quoted(out->context, cursor_name(out->context, clang_Cursor_getArgument(kernel, i)));
        append_words(out, &info, sizeof info, (word_links){LINK(sy_parameter_info, name) = name});
    }
    ir_append(out, "0};\n");
}

static void append_kernels(ir_text *out, const cursor_list *kernels)
{
    ir_context *context = out->context;
    for (uint32_t i = 0; i < kernels->count; i++)
        append_parameters(out, kernels->items[i], i);

    ir_append(out, DATA "const void *const __scythe_kernels[] = {\n");
    for (uint32_t i = 0; i < kernels->count; i++) {
        const char *name = cursor_name(context, kernels->items[i]);
        sy_kernel_info info = {.parameter_count = clang_Cursor_getNumArguments(kernels->items[i])};
        append_words(out, &info, sizeof info,
                     (word_links){
                         LINK(sy_kernel_info, name) = quoted(context, name),
                         LINK(sy_kernel_info, entry) = quoted(context, name),
                         LINK(sy_kernel_info, stub) = name,
                         LINK(sy_kernel_info, parameters) = ir_format(context, "__scythe_parameters_%u", i),
                     });
    }
    ir_append(out, "};\n");
}

static void append_images(ir_text *out, const sy_image_info images[], uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ir_append(out, DATA "__attribute__((aligned(8))) const char __scythe_image_%u[] = %s;\n", i,
                  c_string(out->context, images[i].data, images[i].bytes));

    ir_append(out, DATA "const void *const __scythe_images[] = {\n");
    for (uint32_t i = 0; i < count; i++)
        append_words(out, &images[i], sizeof *images,
                     (word_links){LINK(sy_image_info, data) = ir_format(out->context, "__scythe_image_%u", i)});
    ir_append(out, "};\n");
}

static void append_module(ir_text *out, const file_outline *outline, const sy_image_info images[], uint32_t image_count)
{
    sy_module_info info = {
        .version = SY_MODULE_VERSION,
        .size = sizeof info,
        .image_count = image_count,
        .kernel_count = outline->kernels.count,
    };
    append_images(out, images, image_count);
    append_kernels(out, &outline->kernels);
    ir_append(out, DATA "void *__scythe_handle;\n" DATA "const void *const __scythe_module[] = {\n");
    append_words(out, &info, sizeof info,
                 (word_links){
                     LINK(sy_module_info, handle) = "&__scythe_handle",
                     LINK(sy_module_info, source) = quoted(out->context, basename(outline->source->path)),
                     LINK(sy_module_info, images) = "__scythe_images",
                     LINK(sy_module_info, kernels) = "__scythe_kernels",
                 });
    ir_append(out, "};\n%s", registration);
}

ir_text host_source_make(const file_outline *outline, const sy_image_info images[], uint32_t image_count)
{
    const source_file *source = outline->source;
    edit_set edits = {.source = source};

    /* The first line marker names the file in the debug information, so it comes both before and after. */
    ir_text prelude = ir_text_new(source->context);
    ir_append(&prelude, "%s\n%s", source_spelling(source, source->tokens.items[0].span), no_warnings);
    if (outline->kernels.count > 0)
        ir_append(&prelude, "%s" DATA "const void *const __scythe_module[%d];\n", runtime_calls, MODULE_WORDS);
    edit_insert(&edits, 0, prelude.chars);

    for (uint32_t i = 0; i < source->tokens.count; i++)
        if (source_is_pragma(source, i, "GCC diagnostic") || source_is_pragma(source, i, "clang diagnostic"))
            edit_replace(&edits, source->tokens.items[i].span, "");
    for (uint32_t i = 0; i < outline->kernels.count; i++)
        replace_by_stub(&edits, outline->kernels.items[i], i);

    ir_text text = edits_apply(&edits);
    ir_append(&text, "\n");
    if (outline->kernels.count > 0)
        append_module(&text, outline, images, image_count);
    return text;
}
