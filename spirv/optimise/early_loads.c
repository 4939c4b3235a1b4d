/* Lifts invariant loads over the stores and atomics of their block, which a driver's compiler will not do, so that
   their waits overlap. */
#include "spirv/ir/build.h"
#include "spirv/optimise/optimise.h"

/* Each early load holds a register until it is used. */
enum { MOST_EARLY_LOADS = 32, MOST_ADDRESS_STEPS = 12 };

static bool is_invariant_load(const ir_value *value)
{
    return value->op == IR_LOAD && value->flags == IR_INVARIANT;
}

/* Moves `value` and what it needs in front of the builder. Whatever moves before a failure is harmless where it is. */
static bool lift(ir_builder *b, bool is_lifted[], ir_value *value, unsigned steps)
{
    if (value->block != b->block || value->id < b->before->id || is_lifted[value->id])
        return true;
    if (!steps || !(ir_has(value, IR_IS_PURE) || is_invariant_load(value)))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!lift(b, is_lifted, value->operands[i], steps - 1))
            return false;
    ir_remove(value);
    ir_insert(b, value);
    return is_lifted[value->id] = true;
}

bool ir_issue_loads_early(ir_kernel *kernel)
{
    bool *is_lifted = IR_NEW(kernel->context, bool, kernel->value_count), changed = false;
    IR_EACH_BLOCK (block, kernel) {
        ir_builder first_write = {0};
        unsigned lifted = 0;
        IR_EACH_INSTRUCTION (value, block) {
            if (ir_has(value, IR_ORDERS) || lifted == MOST_EARLY_LOADS) {
                first_write.before = NULL;
                lifted = 0;
            } else if (!first_write.before && ir_has(value, IR_WRITES)) {
                first_write = ir_before(kernel, value);
            } else if (first_write.before && is_invariant_load(value)) {
                lifted += lift(&first_write, is_lifted, value, MOST_ADDRESS_STEPS);
                changed = true;
            }
        }
    }
    if (changed)
        ir_tidy(kernel);
    return changed;
}
