/* The profile as one HTML page, with no script and nothing to fetch. */
#include "lib/check/profile/ledger.h"

#include <errno.h>

enum { CONTEXT_LINES = 6 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width'>\n"
    "<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1d2430; background: #fff; max-width: 70em; "
    "margin: 2em auto; padding: 0 1em }\n"
    "h2 { margin: 2em 0 0 } h3 { font-size: 1em; margin: 1em 0 .3em } p { margin: .3em 0 }\n"
    "table { border-collapse: collapse } td, th { padding: .2em .8em; text-align: left; vertical-align: top }\n"
    ".line { font: 13px/1.6 ui-monospace, monospace; white-space: pre-wrap; tab-size: 4; padding-left: 4.5em; "
    "text-indent: -4.5em }\n"
    ".line b { display: inline-block; width: 3.5em; margin-right: 1em; text-align: right; text-indent: 0; "
    "font-weight: normal; color: #667080; user-select: none }\n"
    ".note { margin: .15em 0 .15em 4em; padding-left: .6em; font-size: 13px; border-left: 3px solid #d5d9de }\n"
    "summary { cursor: pointer } svg { display: block; max-width: 100%; height: auto; margin: .2em 0 .5em }\n"
    ".key { padding: 0 .4em } .good { background: #e3f1e6 } .poor { background: #fdf0c8 } .bad { background: #fbd0c0 "
    "}\n"
    "</style>\n";

static const char key[] =
    "<p>What a GPU would spend on each line, counted for each sub-group of 32 work-items. A line costs "
    "<span class='key good'>near the least possible</span>, <span class='key poor'>over 1.25 times that</span> or "
    "<span class='key bad'>twice that or more</span>. Each picture shows its line's worst request.</p>\n";

static const char *const shades[] = {"", "good", "poor", "bad"};
enum { UNSHADED, GOOD, POOR, BAD };

typedef struct {
    FILE *out;
    const ledger *book;
    unsigned pictures;
} page;

static void write_escaped(FILE *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c == '<' || *c == '>' || *c == '&' || *c == '"' || *c == '\'')
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c < ' ' && *c != '\t' ? ' ' : *c, out);
}

static unsigned shade_of(const entry *self)
{
    if (self->kind == COST_ARITHMETIC)
        return UNSHADED;
    return self->total.cost >= 2 * self->total.least ? BAD : 4 * self->total.cost > 5 * self->total.least ? POOR : GOOD;
}

static unsigned worst_shade(entry *const entries[], uint32_t count)
{
    unsigned worst = UNSHADED;
    for (uint32_t i = 0; i < count; i++)
        if (shade_of(entries[i]) > worst)
            worst = shade_of(entries[i]);
    return worst;
}

static void write_note(page *p, const account *kernel, const entry *self)
{
    bool has_picture = self->kind != COST_ARITHMETIC;
    if (has_picture)
        fprintf(p->out, "<details class='note'%s><summary>", shade_of(self) > GOOD ? " open" : "");
    else
        fputs("<div class='note'>", p->out);
    fprintf(p->out, "%s%s<code>", self->verb, *self->name ? " " : "");
    write_escaped(p->out, self->name);
    fprintf(p->out, "</code>: %s%s\n", entry_verdict(kernel, self).text, has_picture ? "</summary>" : "</div>");
    if (has_picture) {
        write_picture(p->out, self, ++p->pictures);
        fputs("</details>\n", p->out);
    }
}

static void write_line(const page *p, const source_text *source, uint32_t line, unsigned shade)
{
    fprintf(p->out, "<div class='line %s'><b>%u</b>", shades[shade], line);
    write_escaped(p->out, line - 1 < source->lines.count ? source->lines.items[line - 1] : "");
    fputs("</div>\n", p->out);
}

/* The lines from `first` up to `end`, less the middle of a long stretch. */
static void write_context(const page *p, const source_text *source, uint32_t first, uint32_t end)
{
    for (uint32_t line = first; line < end && line <= source->lines.count; line++) {
        if (line == first + CONTEXT_LINES && end - line > 2 * CONTEXT_LINES) {
            fputs("<div class='line'><b>&#8942;</b></div>\n", p->out);
            line = end - CONTEXT_LINES;
        }
        write_line(p, source, line, UNSHADED);
    }
}

static const source_text *source_of(const ledger *book, const char *path)
{
    uint32_t index = 0;
    while (book->sources.items[index]->path != path)
        index++;
    return book->sources.items[index];
}

/* Up to the brace that closes the function, if that is near. */
static uint32_t end_of_listing(const source_text *source, uint32_t next)
{
    uint32_t end = next;
    while (end < next + CONTEXT_LINES && end - 1 < source->lines.count && source->lines.items[end - 1][0] != '}')
        end++;
    return end + 1;
}

/* Takes the entries of the first one's file, and returns their number. */
static uint32_t write_file(page *p, const account *kernel, entry *const entries[], uint32_t count)
{
    const source_text *source = source_of(p->book, entries[0]->line.file);
    fputs("<h3>", p->out);
    write_escaped(p->out, source->path);
    fputs(source->lines.count ? "</h3>\n" : " (not found: run the program where it was compiled)</h3>\n", p->out);

    uint32_t next = entries[0]->line.line, done = 0;
    bool starts_with_kernel = kernel->line.file == source->path && kernel->line.line && kernel->line.line <= next;
    next = starts_with_kernel ? kernel->line.line : next > CONTEXT_LINES ? next - CONTEXT_LINES : 1;
    while (done < count && entries[done]->line.file == source->path) {
        uint32_t line = entries[done]->line.line, end = done;
        while (end < count && entries[end]->line.file == source->path && entries[end]->line.line == line)
            end++;
        write_context(p, source, next, line);
        write_line(p, source, line, worst_shade(entries + done, end - done));
        for (; done < end; done++)
            write_note(p, kernel, entries[done]);
        next = line + 1;
    }
    write_context(p, source, next, end_of_listing(source, next));
    return done;
}

static void write_overview(const page *p)
{
    fputs("<table>\n<tr><th>Kernel<th>In all\n", p->out);
    for (uint32_t i = 0; i < p->book->accounts.count; i++) {
        const account *kernel = p->book->accounts.items[i];
        fprintf(p->out, "<tr><td class='%s'><a href='#kernel-%u'>",
                shades[worst_shade(kernel->entries.items, kernel->entries.count)], i + 1);
        write_escaped(p->out, kernel->name);
        fprintf(p->out, "</a><td>%s\n", account_summary(kernel).text);
    }
    fputs("</table>\n", p->out);
}

void write_page(FILE *out, const ledger *book)
{
    page p = {out, book, 0};
    fprintf(out, "%s<title>Profile of ", head);
    write_escaped(out, program_invocation_short_name);
    fputs("</title>\n<h1>Profile of ", out);
    write_escaped(out, program_invocation_short_name);
    fprintf(out, "</h1>\n%s", key);
    write_overview(&p);
    for (uint32_t i = 0; i < book->accounts.count; i++) {
        const account *kernel = book->accounts.items[i];
        fprintf(out, "<h2 id='kernel-%u'>", i + 1);
        write_escaped(out, kernel->name);
        fprintf(out, "</h2>\n<p>%s</p>\n<p>%s</p>\n", account_heading(kernel).text, account_summary(kernel).text);
        for (uint32_t done = 0; done < kernel->entries.count;)
            done += write_file(&p, kernel, kernel->entries.items + done, kernel->entries.count - done);
    }
    fputs("</html>\n", out);
}
