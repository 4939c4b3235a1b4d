#include "lib/core/tuning.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 16 };

static const struct {
    const char *name;
    unsigned choices;
} names[] = {
    {"all", TUNE_SHAPE | TUNE_ARGUMENTS | TUNE_COARSEN | IR_GPU_TRANSFORMS},
    {"shape", TUNE_SHAPE},
    {"arguments", TUNE_ARGUMENTS},
    {"coarsen", TUNE_COARSEN},
    {"unroll", IR_UNROLL},
    {"offsets", IR_SPLIT_OFFSETS},
    {"early-loads", IR_EARLY_LOADS},
    {"staging", IR_STAGE_STORES},
};

static struct tuning setting;
static fault complaint;

static bool read_factors(const char *word)
{
    for (unsigned x = 1; x <= MOST_ITEMS; x *= 2)
        for (unsigned y = 1; x * y <= MOST_ITEMS; y *= 2) {
            char spelling[32];
            snprintf(spelling, sizeof spelling, "coarsen=%ux%u", x, y);
            if (strcmp(word, spelling) == 0) {
                setting.factors = (ir_factors){x, y};
                return true;
            }
        }
    return false;
}

/* A later word overrides an earlier one. */
static bool read_word(const char *word)
{
    word = strcmp(word, "off") == 0 ? "no-all" : read_factors(word) ? "coarsen" : word;
    bool forbids = strncmp(word, "no-", 3) == 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(forbids ? word + 3 : word, names[i].name) == 0) {
            *(forbids ? &setting.forced : &setting.forbidden) &= ~names[i].choices;
            *(forbids ? &setting.forbidden : &setting.forced) |= names[i].choices;
            return true;
        }
    return false;
}

static void read_setting(void)
{
    for (const char *rest = getenv("SCYTHE_TUNE"); rest && *rest; rest += *rest == ',') {
        char word[64];
        int length = (int)strcspn(rest, ",");
        snprintf(word, sizeof word, "%.*s", length, rest);
        rest += length;
        if (!read_word(word))
            fault_set(
                &complaint, SY_INVALID,
                "SCYTHE_TUNE has '%s', but takes off, coarsen=XxY (powers of two, %d work-items at most), and "
                "with or without no- in front: all, shape, arguments, coarsen, unroll, offsets, early-loads, staging",
                word, MOST_ITEMS);
    }
}

const struct tuning *tuning_get(fault *why)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_setting);
    if (complaint.status == SY_OK)
        return &setting;
    *why = complaint;
    return NULL;
}
