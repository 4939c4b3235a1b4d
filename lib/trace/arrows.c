/* Makes the recorded dependencies into a graph that a person can read. */
#include "lib/trace/journal.h"

/* How many commands the search for implied arrows looks at. Past that, an arrow is merely redundant. */
enum { SEARCH_LIMIT = 64 };

/* The scheduler orders a command only after those of its queue that have yet to retire. */
static bool add_queue_order(struct journal *journal)
{
    const struct span *spans = journal->spans.items;
    for (size_t to = 0; to < journal->spans.count; to++)
        for (size_t from = to; spans[to].follows_queue && from-- > 0;) {
            if (spans[from].queue != spans[to].queue)
                continue;
            if (!LIST_RESERVE(journal->arrows, journal->arrows.count + 1))
                return false;
            journal->arrows.items[journal->arrows.count++] = (struct arrow){from, to};
            if (spans[from].follows_queue)
                break;
        }
    return true;
}

/* By their ends, and then from the latest start. */
static int compare(const void *left, const void *right)
{
    const struct arrow *a = left, *b = right;
    return a->to != b->to ? (a->to > b->to) - (a->to < b->to) : (a->from < b->from) - (a->from > b->from);
}

/* Sets `leads_to` for the arrow's start and for the nearest of its ancestors. */
static void mark_ancestors(const struct journal *journal, struct arrow arrow, size_t leads_to[])
{
    size_t found[SEARCH_LIMIT] = {arrow.from}, count = 1;
    leads_to[arrow.from] = arrow.to;
    for (size_t next = 0; next < count; next++) {
        const struct span *span = &journal->spans.items[found[next]];
        for (size_t i = 0; i < span->arrow_count && count < SEARCH_LIMIT; i++) {
            size_t from = journal->arrows.items[span->first_arrow + i].from;
            if (leads_to[from] != arrow.to)
                found[count++] = from;
            leads_to[from] = arrow.to;
        }
    }
}

bool journal_join(struct journal *journal)
{
    size_t *leads_to = calloc(journal->spans.count + 1, sizeof *leads_to), kept = 0;
    if (!leads_to || !add_queue_order(journal)) {
        free(leads_to);
        return false;
    }
    struct arrow *arrows = journal->arrows.items;
    if (arrows)
        qsort(arrows, journal->arrows.count, sizeof *arrows, compare);
    for (size_t i = 0; arrows && i < journal->arrows.count; i++) {
        struct arrow arrow = arrows[i];
        if (leads_to[arrow.from] == arrow.to)
            continue;
        mark_ancestors(journal, arrow, leads_to);
        struct span *to = &journal->spans.items[arrow.to];
        if (to->arrow_count++ == 0)
            to->first_arrow = kept;
        arrows[kept++] = arrow;
    }
    journal->arrows.count = kept;
    free(leads_to);
    return true;
}
