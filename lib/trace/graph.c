/* Writes the commands and their dependencies for Graphviz. It holds no times, so that two runs give the same text. */
#include "lib/trace/text.h"

/* A larger graph takes minutes to lay out, and nobody could read it. */
enum { MAX_NODES = 300 };

/* In a label, Graphviz gives a meaning to backslashes and to HTML's entities. */
static void write_text(FILE *file, const char *text)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            putc('\\', file);
        putc(*text, file);
        if (*text == '&')
            fputs("amp;", file);
    }
}

static void write_label(FILE *file, const struct journal *journal, const struct span *span)
{
    const struct track *track = &journal->tracks.items[span->track];
    write_text(file, span->name);
    if (track->device) {
        fputs(" (", file);
        write_text(file, track->place);
        putc(')', file);
    }
    for (size_t i = 0; i < span->part_count; i++) {
        const struct part *part = &journal->parts.items[span->first_part + i];
        fputs("\\n", file);
        if (span->kind != SPAN_TRANSFER)
            fprintf(file, "%s ", text_of_mode(part->mode));
        write_text(file, text_of_buffer(part));
        fputs(phrase_of_part(part).text, file);
    }
    if (span->bytes)
        fprintf(file, "%s%s", span->kind == SPAN_TRANSFER ? ", " : "\\n", phrase_of_bytes(span->bytes).text);
    if (span->failure) {
        fputs("\\nfailed: ", file);
        write_text(file, span->failure);
    }
}

static void write_node(FILE *file, const struct journal *journal, size_t index)
{
    static const char *const colours[] = {[SPAN_KERNEL] = "#cfe3ff",
                                          [SPAN_TRANSFER] = "#ffe9b8",
                                          [SPAN_COPY] = "#e6d9f7",
                                          [SPAN_HOST] = "#d5f0d0",
                                          [SPAN_ORDER] = "#eeeeee"};
    const struct span *span = &journal->spans.items[index];
    fprintf(file, "    c%zu [fillcolor=\"%s\", label=\"", span->number,
            span->failure ? "#ffb3b3" : colours[span->kind]);
    write_label(file, journal, span);
    fputs("\"];\n", file);
    for (size_t i = 0; i < span->arrow_count; i++)
        fprintf(file, "    c%zu -> c%zu;\n",
                journal->spans.items[journal->arrows.items[span->first_arrow + i].from].number, span->number);
}

void write_graph(FILE *file, const struct journal *journal)
{
    fputs("digraph commands {\n    fontname=Helvetica; ranksep=0.3;\n"
          "    node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11];\n",
          file);
    for (size_t i = 0; i < journal->spans.count; i++)
        if (span_is_command(&journal->spans.items[i]) && journal->spans.items[i].number <= MAX_NODES)
            write_node(file, journal, i);
    if (journal->command_count > MAX_NODES)
        fprintf(file, "    label=\"the first %d of %zu commands\";\n", MAX_NODES, journal->command_count);
    fputs("}\n", file);
}
