/* Compares the layouts of types on the host and on the device, through the declarations that both texts have. */
#include "tools/cc/split/reach.h"

#include <stdlib.h>

typedef struct {
    uint32_t offset;
    CXCursor cursor;
} placed_cursor;

typedef struct {
    ir_context *context;
    IR_LIST(placed_cursor) device_declarations;
    type_list unlike;
} comparison;

static enum CXChildVisitResult gather(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    comparison *self = data;
    if (clang_isDeclaration(cursor.kind))
        IR_PUSH(self->context, self->device_declarations, (placed_cursor){cursor_offset(cursor), cursor});
    return CXChildVisit_Recurse;
}

static int compare_places(const void *left, const void *right)
{
    const placed_cursor *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (int)a->cursor.kind - (int)b->cursor.kind;
}

static bool is_listed(const comparison *self, CXType type)
{
    for (uint32_t i = 0; i < self->unlike.count; i++)
        if (clang_equalTypes(self->unlike.items[i], clang_getUnqualifiedType(type)))
            return true;
    return false;
}

static void add_unlike(comparison *self, CXType type)
{
    if (!is_listed(self, type))
        IR_PUSH(self->context, self->unlike, clang_getUnqualifiedType(type));
}

static void compare_types(comparison *self, CXType host, CXType device)
{
    host = type_without_arrays(host);
    device = type_without_arrays(device);
    if (host.kind == CXType_Int128 || host.kind == CXType_UInt128)
        return; /* on the device a typedef aligns it, which a canonical type does not show */
    if (host.kind == CXType_Pointer && device.kind == CXType_Pointer)
        compare_types(self, clang_getPointeeType(host), clang_getPointeeType(device));
    else if (host.kind != CXType_Invalid && clang_Type_getSizeOf(device) >= 0 &&
             (clang_Type_getSizeOf(host) != clang_Type_getSizeOf(device) ||
              clang_Type_getAlignOf(host) != clang_Type_getAlignOf(device)))
        add_unlike(self, host);
}

/* A struct of the right size may still have a member out of place, or one that is itself unlike. */
static void compare_fields(comparison *self, CXCursor host, CXCursor device)
{
    if (clang_Cursor_getOffsetOfField(host) != clang_Cursor_getOffsetOfField(device) ||
        is_listed(self, type_without_arrays(clang_getCursorType(host))))
        add_unlike(self, clang_getCanonicalType(clang_getCursorType(clang_getCursorSemanticParent(host))));
}

type_list find_unlike_types(const edit_set *edits, CXTranslationUnit device, const cursor_list *declarations)
{
    comparison self = {.context = edits->source->context};
    clang_visitChildren(clang_getTranslationUnitCursor(device), gather, &self);
    placed_cursor *candidates = self.device_declarations.items;
    if (!candidates)
        return self.unlike;
    qsort(candidates, self.device_declarations.count, sizeof *candidates, compare_places);

    for (uint32_t i = 0; i < declarations->count; i++) {
        CXCursor host = declarations->items[i];
        placed_cursor key = {edits_moved_offset(edits, cursor_offset(host)), host};
        const placed_cursor *twin =
            bsearch(&key, candidates, self.device_declarations.count, sizeof key, compare_places);
        if (!twin)
            continue;
        compare_types(&self, clang_getCursorType(host), clang_getCursorType(twin->cursor));
        if (host.kind == CXCursor_FieldDecl)
            compare_fields(&self, host, twin->cursor);
    }
    return self.unlike;
}
