#include "spirv/optimise/optimise.h"

/* Real kernels settle in three or four. The limit bounds the time for the rest. */
enum { MOST_ROUNDS = 10 };

bool ir_simplify(ir_kernel *kernel)
{
    unsigned rounds = 0;
    for (; rounds < MOST_ROUNDS; rounds++) {
        bool changed = ir_fold(kernel);
        changed |= ir_use_ranges(kernel);
        changed |= ir_simplify_flow(kernel);
        changed |= ir_number_values(kernel);
        changed |= ir_remove_dead_code(kernel);
        if (!changed)
            break;
    }
    return rounds > 0;
}
