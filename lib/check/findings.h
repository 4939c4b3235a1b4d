/* The distinct bugs of one launch, each with the words for its first occurrence. */
#ifndef CHECK_FINDINGS_H
#define CHECK_FINDINGS_H

#include "lib/fault.h"
#include "spirv/ir/ir.h"

typedef enum { BUG_BOUNDS, BUG_RACE, BUG_BARRIER, BUG_UNINIT } bug_kind;

enum { MAX_FINDINGS = 16 };

/* Two bugs are the same if they have the kind, the variety and the lines in common. */
typedef struct {
    bug_kind kind;
    unsigned variety;
    ir_location lines[2]; /* the same twice, for a bug of one line */
} bug;

typedef struct {
    bug bug;
    uint64_t count;
    char text[384];
} finding;

typedef struct {
    finding items[MAX_FINDINGS];
    uint32_t count;
    bool has_more;
} findings;

/* Counts an occurrence. Gives the finding if it is the first, for the caller to put into words. */
finding *findings_count(findings *self, const bug *seen, uint64_t times);
void finding_append(finding *self, const char *format, ...) PRINTF_LIKE(2);
/* As "file:line". Once a file has been named, its folders are left out. */
void finding_append_line(finding *self, ir_location line);

/* Only one launch at a time may call this. */
void findings_tell(const findings *self, const char *kernel, bool has_stopped, fault *why);

#endif
