/* Lists the meetings, with the values that live across each. */
#include "spirv/analysis/barrier_cut.h"

ir_barrier_cut ir_cut_at_barriers(const ir_kernel *kernel, unsigned properties)
{
    ir_context *context = kernel->context;
    ir_liveness liveness = ir_find_liveness(kernel);
    ir_barrier_cut cut = {.is_kept = IR_NEW(context, bool, kernel->value_count)};
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (meeting, block) {
            if (!ir_has(meeting, properties))
                continue;
            ir_value_list live = ir_live_across(kernel, &liveness, meeting);
            IR_PUSH(context, cut.points, (ir_cut_point){meeting, live});
            for (uint32_t i = 0; i < live.count; i++) {
                ir_value *value = live.items[i];
                if (!cut.is_kept[value->id])
                    IR_PUSH(context, cut.kept, value);
                cut.is_kept[value->id] = true;
            }
        }
    return cut;
}
