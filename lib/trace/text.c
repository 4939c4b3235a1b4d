#include "lib/trace/text.h"

#include <inttypes.h>
#include <search.h>
#include <stdarg.h>
#include <string.h>

/* 0 for a control character, or for what is not UTF-8: a stray byte, an overlong form, a surrogate. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, ' ', 0xa0, 0x800, 0x10000};
    size_t length = *text < 0x80 ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : *text < 0xf8 ? 4 : 0;
    uint32_t code = length == 1 ? *text : *text & 0x7f >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_character = code != 0x7f && (code < 0xd800 || code > 0xdfff) && (code | 1) != 0xffff && code <= 0x10ffff;
    return is_character && code >= least[length] ? length : 0;
}

static void make_printable(char *to, const char *from)
{
    while (*from) {
        size_t length = character_length((const unsigned char *)from);
        to = length ? mempcpy(to, from, length) : to + sprintf(to, "\\x%02x", (unsigned char)*from);
        from += length ? length : 1;
    }
    *to = '\0';
}

static int compare(const void *left, const void *right)
{
    return strcmp(left, right);
}

const char *text_keep(const char *format, ...)
{
    static void *texts;
    char raw[1024], printable[4 * sizeof raw];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    make_printable(printable, raw);

    const char **known = (const char **)tfind(printable, &texts, compare);
    if (known)
        return *known;
    char *copy = strdup(printable);
    if (copy && tsearch(copy, &texts, compare))
        return copy;
    free(copy);
    return NULL;
}

/* Three or four digits, in the largest unit that fits. */
static struct phrase scaled(uint64_t value, const char *const units[4])
{
    struct phrase phrase;
    uint64_t unit = 1;
    size_t step = 0;
    for (; step < 3 && value / unit >= 1000; step++)
        unit *= 1000;
    if (step == 0 || value / unit >= 100)
        snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 " %s", value / unit, units[step]);
    else
        snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 ".%02" PRIu64 " %s", value / unit,
                 value % unit * 100 / unit, units[step]);
    return phrase;
}

struct phrase phrase_of_bytes(size_t bytes)
{
    return scaled(bytes, (const char *const[]){"B", "kB", "MB", "GB"});
}

struct phrase phrase_of_time(int64_t nanoseconds)
{
    return scaled(nanoseconds, (const char *const[]){"ns", "us", "ms", "s"});
}

struct phrase phrase_of_grid(const struct span *kernel)
{
    struct phrase phrase;
    unsigned dimensions = kernel->global[2] > 1 ? 3 : kernel->global[1] > 1 ? 2 : 1;
    char *end = phrase.text;
    for (unsigned d = 0; d < dimensions; d++)
        end += sprintf(end, "%s%" PRIu64, d ? "x" : "", kernel->global[d]);
    for (unsigned d = 0; d < dimensions; d++)
        end += sprintf(end, "%s%" PRIu32, d ? "x" : " in groups of ", kernel->group_size[d]);
    return phrase;
}

struct phrase phrase_of_part(const struct part *part)
{
    struct phrase phrase;
    char *end = phrase.text + sprintf(phrase.text, "#%zu", part->buffer_number);
    if (!part->is_whole)
        sprintf(end, "[%zu:%zu]", part->first, part->first + part->count);
    return phrase;
}

const char *text_of_buffer(const struct part *part)
{
    return part->buffer_name ? part->buffer_name : "buffer";
}

const char *text_of_mode(sy_access mode)
{
    static const char *const verbs[] = {
        [SY_READ] = "reads", [SY_WRITE] = "writes", [SY_READ_WRITE] = "updates", [SY_OVERWRITE] = "overwrites"};
    return verbs[mode];
}
