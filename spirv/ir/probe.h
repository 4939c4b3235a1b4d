/* What a PROBE calls. The interpreter runs it once for each sub-group that has active lanes there. */
#ifndef IR_PROBE_H
#define IR_PROBE_H

#include <stdbool.h>
#include <stdint.h>

enum { IR_PROBE_OPERANDS = 4 };

/* Each array has a word for each of the 32 lanes, with rubbish in the idle ones. `results` may be an operand's. */
typedef struct {
    const uint64_t *group_id; /* by dimension */
    uint32_t sub_group, active;
    const uint64_t *operands[IR_PROBE_OPERANDS];
    uint64_t *results;
} ir_lanes;

/* The start of a larger struct. */
typedef struct ir_probe {
    /* Returns false to end the work-items. */
    bool (*observe)(const struct ir_probe *probe, const ir_lanes *lanes);
} ir_probe;

#endif
