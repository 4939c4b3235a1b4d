/* Chooses the size and the shape of a kernel's waves. */
#include "spirv/analysis/traits.h"
#include "tools/hostcode/plan/plan.h"

/* Beyond this, a wave's private memory would not stay in any cache. */
enum { MOST_PRIVATE_BYTES = 16 << 10 };

/* A kernel that asks for a work-item's row, and shares data, works on tiles. */
static bool works_on_tiles(const ir_kernel *kernel, const ir_traits *traits)
{
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (value, block)
            if (value->op == IR_LOCAL_ID && value->dimension == 1)
                return traits->uses_op[IR_BARRIER];
    return false;
}

static void set_wave(kernel_plan *plan, uint32_t lanes, uint32_t pieces, bool is_stack)
{
    plan->lanes = lanes;
    plan->pieces = pieces;
    plan->wave.width = is_stack ? lanes : lanes * pieces;
    plan->wave.height = is_stack ? pieces : 1;
}

void choose_wave(kernel_plan *plan)
{
    ir_traits traits = ir_find_traits(plan->kernel);
    uint32_t lanes = plan->isa->lanes;
    plan->wave.is_aligned = traits.properties & (IR_MEETS_GROUP | IR_MEETS_SUB_GROUP);
    if (lanes == 1 || traits.private_bytes > MOST_PRIVATE_BYTES)
        set_wave(plan, 1, 1, false);
    else if (traits.properties & IR_MEETS_SUB_GROUP)
        set_wave(plan, lanes, IR_SUB_GROUP_SIZE / lanes, false);
    else if (works_on_tiles(plan->kernel, &traits))
        set_wave(plan, lanes, 4, true);
    else
        set_wave(plan, lanes, 2, false);
}
