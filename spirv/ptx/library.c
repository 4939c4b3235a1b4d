/* Picks from the maths library what a module uses. */
#include "spirv/ptx/library.h"
#include <string.h>

/* A function, a declaration of one, or a table. They stand in an order that PTX accepts. */
static const struct {
    const char *name;
    const char *uses; /* the names of other pieces, each followed by a space */
    bool is_inline;
    const char *text;
} pieces[] = {
#include "spirv/ptx/library.inc"
};

ptx_library ptx_library_new(ir_context *context)
{
    return (ptx_library){context, IR_NEW(context, bool, COUNT_OF(pieces))};
}

static const char *need(ptx_library *library, const char *name, size_t length)
{
    const char *inline_text = NULL;
    bool exists = false;
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        if (strncmp(pieces[i].name, name, length) != 0 || pieces[i].name[length])
            continue;
        exists = true;
        inline_text = pieces[i].is_inline ? pieces[i].text : NULL;
        if (library->is_needed[i])
            continue;
        library->is_needed[i] = true;
        for (const char *used = pieces[i].uses; *used; used += strcspn(used, " ") + 1)
            need(library, used, strcspn(used, " "));
    }
    if (!exists)
        ir_fail(library->context, IR_UNSUPPORTED, "the PTX maths library has no %.*s", (int)length, name);
    return inline_text;
}

const char *ptx_library_need(ptx_library *library, const char *name)
{
    return need(library, name, strlen(name));
}

void ptx_library_write(const ptx_library *library, ir_text *out)
{
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        if (library->is_needed[i] && !pieces[i].is_inline)
            ir_append(out, "%s", pieces[i].text);
}
