/* What the parts of check_instrument share. Side tables are by the ids that values had at the start. */
#ifndef CHECK_INSTRUMENTER_H
#define CHECK_INSTRUMENTER_H

#include "spirv/check/plan.h"
#include "spirv/check/probes.h"

typedef struct {
    uint64_t zero_bits; /* as far as masks and shifts show */
    bool is_used;
    bool seeds_swap; /* a load that gives a compare-and-swap its first guess */
    bool follows_shuffle;
    bool may_be_undefined; /* so it has the next two */
    ir_value *mask, *source;
    const ir_location *use; /* of a load: see check_site */
    ir_value *region;       /* of a pointer of unknown origin */
} value_notes;

typedef struct {
    ir_kernel *kernel;
    check_plan *plan;
    value_notes *notes;
    IR_LIST(ir_value *) instructions; /* those that the kernel had, in order */
} instrumenter;

/* ---- instrument.c ---- */

check_site *check_add_site(instrumenter *pass, site_role role, const ir_value *watched);
#define check_probe(b, site, ...) ir_build_probe(b, &(site)->probe, __VA_ARGS__)

/* ---- undefined.c ---- */

void check_find_undefined(instrumenter *pass);
/* Probes the operands that the instruction computes with, and gives a copy its mask and source. */
void check_follow_undefined(instrumenter *pass, ir_builder *b, const ir_value *instruction);
void check_note_load(instrumenter *pass, ir_builder *b, const ir_value *load, const check_site *site);
ir_value *check_mask_of(const instrumenter *pass, const ir_value *value);
ir_value *check_source_of(const instrumenter *pass, const ir_value *value);

#endif
