/* Writes the short table of where the time went. */
#include "lib/trace/text.h"

#include <string.h>

enum { MAX_ROWS = 20 };

/* The spans of one name in one place. */
struct row {
    const char *name, *place;
    size_t count, bytes;
    int64_t total, longest;
};

static struct row row_of(const struct journal *journal, const struct span *span)
{
    int64_t time = span->end - span->start;
    return (struct row){span->kind == SPAN_WAIT ? "waits" : span->name,
                        journal->tracks.items[span->track].place,
                        1,
                        span->bytes,
                        time,
                        time};
}

static int compare_names(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->place, b->place);
}

static int compare_totals(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return (a->total < b->total) - (a->total > b->total);
}

/* Returns how many rows are left. */
static size_t merge_rows(struct row rows[], size_t count)
{
    qsort(rows, count, sizeof *rows, compare_names);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || compare_names(&rows[kept - 1], &rows[i]) != 0) {
            rows[kept++] = rows[i];
            continue;
        }
        struct row *sum = &rows[kept - 1];
        sum->count++;
        sum->bytes += rows[i].bytes;
        sum->total += rows[i].total;
        sum->longest = rows[i].longest > sum->longest ? rows[i].longest : sum->longest;
    }
    qsort(rows, kept, sizeof *rows, compare_totals);
    return kept;
}

static void write_row(FILE *file, const struct row *row)
{
    fprintf(file, "%9s %7zu %9s %9s  %-9s %s", phrase_of_time(row->total).text, row->count,
            phrase_of_time(row->total / (int64_t)row->count).text, phrase_of_time(row->longest).text, row->place,
            row->name);
    if (row->bytes)
        fprintf(file, ": %s at %s/s", phrase_of_bytes(row->bytes).text,
                phrase_of_bytes((size_t)(1e9 * (double)row->bytes / (double)row->total)).text);
    putc('\n', file);
}

bool write_table(FILE *file, const struct journal *journal)
{
    struct row *rows = calloc(journal->spans.count + 1, sizeof *rows);
    if (!rows)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < journal->spans.count; i++)
        if (span_has_run(&journal->spans.items[i]) && journal->spans.items[i].kind != SPAN_ORDER)
            rows[count++] = row_of(journal, &journal->spans.items[i]);
    if (count > 1)
        count = merge_rows(rows, count);

    fprintf(file, "%9s %7s %9s %9s  %-9s %s\n", "total", "count", "mean", "longest", "where", "what");
    for (size_t i = 0; i < count && i < MAX_ROWS; i++)
        write_row(file, &rows[i]);
    if (count > MAX_ROWS)
        fprintf(file, "and %zu more, each with less time\n", count - MAX_ROWS);
    if (journal->is_cut_short)
        fprintf(file, "The trace was full after %zu commands, and leaves the rest out.\n", journal->command_count);
    free(rows);
    return true;
}
