/* In a grid-stride loop, one wave alone would touch a cache line or two and then jump by the whole grid. */
#include "spirv/analysis/loops.h"
#include "spirv/ir/build.h"
#include "tools/hostcode/plan/plan.h"

enum { DEEPEST_STEP = 6 };

/* Whether it is computed from the size of the grid. */
static bool spans_grid(const ir_value *value, unsigned depth)
{
    if (value->op == IR_GLOBAL_SIZE || value->op == IR_GROUP_COUNT)
        return value->dimension == 0;
    if (depth == DEEPEST_STEP || !ir_has(value, IR_IS_PURE))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (spans_grid(value->operands[i], depth + 1))
            return true;
    return false;
}

static bool steps_by_grid(const ir_loop_forest *forest, const ir_loop *loop, const ir_value *phi)
{
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        const ir_value *next = phi->operands[i];
        if ((next->op != IR_ADD && next->op != IR_PTR_ADD) || ir_is_outside(forest, loop, next))
            continue;
        const ir_value *step = next->operands[next->operands[0] == phi];
        if ((next->operands[0] == phi || next->operands[1] == phi) && spans_grid(step, 0))
            return true;
    }
    return false;
}

/* An inner loop or a meeting means that a round is long, and reads runs of its own. */
static bool gains_by_pausing(const ir_loop_forest *forest, const ir_loop *loop)
{
    bool strides = false, touches_memory = false;
    IR_EACH_PHI (phi, loop->header)
        strides |= steps_by_grid(forest, loop, phi);
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        IR_EACH_INSTRUCTION (value, loop->blocks.items[i]) {
            if (ir_has(value, IR_MEETS_GROUP | IR_MEETS_SUB_GROUP))
                return false;
            touches_memory |= ir_has(value, IR_READS | IR_WRITES);
        }
    return strides && touches_memory && !loop->has_inner_loop;
}

void add_pauses(const kernel_plan *plan)
{
    ir_loop_forest forest = ir_find_loops(plan->kernel);
    for (uint32_t i = 0; i < forest.loops.count; i++)
        if (gains_by_pausing(&forest, forest.loops.items[i])) {
            ir_builder b = ir_at_start(plan->kernel, forest.loops.items[i]->header);
            ir_build_array(&b, IR_BARRIER, IR_VOID, 0, NULL)->index = BARRIER_PAUSES;
        }
    ir_tidy(plan->kernel);
}
