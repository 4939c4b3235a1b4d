/* Finds which association each _Generic selects. libclang does not say, so this parses a copy of the file in which
       _Generic(x, int: a, default: b)
   has become
       __builtin_choose_expr(QUESTION _Generic(x, int: 123, default: 456), _Generic(x, int: a, default: b), 0)
   where the numbers are the offsets of a and b, and evaluates each question. */
#include "tools/cc/split/reach.h"

#include <string.h>

#define QUESTION "/*?*/"

typedef struct {
    edit_set edits;
    ir_text text;
    bool *is_chosen;
} inquiry;

/* On one line, whatever directives stood between them. */
static void append_tokens(ir_text *out, const source_file *source, uint32_t start, uint32_t end)
{
    for (uint32_t i = source_token_from(source, start); i < source_token_from(source, end); i++) {
        source_token token = source->tokens.items[i];
        bool is_spaced = source->tokens.items[i - 1].span.end != token.span.start;
        if (token.kind != TOKEN_DIRECTIVE)
            ir_append(out, "%s%s", is_spaced && i != source_token_from(source, start) ? " " : "",
                      source_spelling(source, token.span));
    }
}

static enum CXChildVisitResult ask(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    inquiry *self = data;
    const source_file *source = self->edits.source;
    if (cursor.kind != CXCursor_GenericSelectionExpr)
        return CXChildVisit_Recurse;

    text_span whole = cursor_span(cursor);
    cursor_list operands = cursor_children(source->context, cursor);
    ir_text question = ir_text_new(source->context);
    ir_append(&question, " __builtin_choose_expr(" QUESTION);
    uint32_t done = whole.start;
    for (uint32_t i = 0; i < operands.count; i++) {
        text_span operand = cursor_span(operands.items[i]);
        if (!source_token_is(source, source_token_beside(source, source_token_from(source, operand.start), -1), ":"))
            continue;
        append_tokens(&question, source, done, operand.start);
        ir_append(&question, "%u", operand.start);
        done = operand.end;
    }
    ir_append(&question, "), ");
    edit_insert(&self->edits, whole.start, question.chars);
    edit_insert(&self->edits, whole.end, ", 0)");
    return CXChildVisit_Recurse;
}

static enum CXChildVisitResult read_answer(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    inquiry *self = data;
    if (cursor.kind == CXCursor_GenericSelectionExpr) {
        const char *start = self->text.chars + cursor_span(cursor).start;
        long long offset;
        if (memcmp(start - strlen(QUESTION), QUESTION, strlen(QUESTION)) == 0 && cursor_evaluate(cursor, &offset))
            self->is_chosen[offset] = true;
    }
    return CXChildVisit_Recurse;
}

const bool *find_generic_choices(const source_file *source)
{
    inquiry self = {.edits.source = source, .is_chosen = IR_NEW(source->context, bool, source->text.length)};
    clang_visitChildren(clang_getTranslationUnitCursor(source->unit), ask, &self);
    self.text = edits_apply(&self.edits);
    CXTranslationUnit unit = source_parse(source, &self.text, &source->options);
    if (!unit)
        return NULL;
    clang_visitChildren(clang_getTranslationUnitCursor(unit), read_answer, &self);
    clang_disposeTranslationUnit(unit);
    return self.is_chosen;
}
