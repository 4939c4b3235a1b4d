/* `c[i] += a[k] * b[k]` stores in every round, since the compiler could not know that the arrays are distinct. Once the
   loop is unrolled and its loads are known to be invariant, only the last of those stores matters. */
#include "spirv/optimise/optimise.h"

enum { MOST_PENDING = 32 };

static bool overwrites(const ir_value *later, const ir_value *store)
{
    return later->operands[0] == store->operands[0] && later->operands[1]->type == store->operands[1]->type;
}

bool ir_remove_dead_stores(ir_kernel *kernel)
{
    bool changed = false;
    IR_EACH_BLOCK (block, kernel) {
        ir_value *unseen[MOST_PENDING];
        unsigned count = 0;
        IR_EACH_INSTRUCTION (value, block) {
            if (value->op != IR_STORE || (value->flags & IR_VOLATILE)) {
                count = ir_may_see_stores(value) ? 0 : count;
                continue;
            }
            unsigned i = 0;
            while (i < count && !overwrites(value, unseen[i]))
                i++;
            if (i < count) {
                ir_remove(unseen[i]);
                unseen[i] = value;
                changed = true;
            } else if (count < MOST_PENDING) {
                unseen[count++] = value;
            }
        }
    }
    if (changed)
        ir_tidy(kernel);
    return changed;
}
