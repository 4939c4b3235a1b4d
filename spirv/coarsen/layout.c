/* Adjacent work-items pay only if their accesses merge. Otherwise each access of a sub-group spreads over several times
   as many sectors or banks as it did. */
#include "spirv/analysis/loops.h"
#include "spirv/analysis/ranges.h"
#include "spirv/analysis/uniformity.h"
#include "spirv/analysis/wide.h"
#include "spirv/coarsen/coarsen.h"
#include "spirv/coarsen/difference.h"
#include "spirv/ir/build.h"

/* The cache makes up for a load that is spread out, but not for a store. */
enum { MERGED_GAIN = 2, SPREAD_LOAD_LOSS = 1, SPREAD_STORE_LOSS = 4, GLOBAL_WEIGHT = 4, LOOP_WEIGHT = 4 };

static ir_value *scale_local_id(ir_builder *b, ir_value *value, void *factor)
{
    if (value->op != IR_LOCAL_ID || value->dimension != 0)
        return NULL;
    return ir_binary_constant(b, IR_MUL, ir_position(b, IR_LOCAL_ID, 0), *(unsigned *)factor);
}

/* The kernel as the first of each thread's adjacent work-items runs it. */
static const ir_kernel *first_items(const ir_kernel *kernel, unsigned factor)
{
    ir_kernel *first = ir_clone_kernel(kernel->context, kernel);
    first->group_size[0] /= factor;
    ir_rewrite(first, scale_local_id, &factor);
    return first;
}

static int gain_of(const ir_value *access, ir_shape shape, ir_range address, unsigned factor, bool is_alone)
{
    if (shape.spread != IR_STRIDED || shape.stride == 0 || shape.stride > (int64_t)factor * IR_MAX_WIDE_BYTES)
        return 0;
    bool is_load = access->op == IR_LOAD, is_plain = is_load || access->op == IR_STORE;
    unsigned bytes = factor * ir_type_bytes(access->operand_count == 1 ? access->type : access->operands[1]->type);
    unsigned align = bytes < IR_MAX_WIDE_BYTES ? bytes : IR_MAX_WIDE_BYTES;
    if (is_plain && !is_alone && shape.stride == bytes && bytes <= IR_MAX_WIDE_BYTES &&
        ir_trailing_zeros(address) >= (unsigned)__builtin_ctz(align))
        return MERGED_GAIN;
    return is_load ? -SPREAD_LOAD_LOSS : -SPREAD_STORE_LOSS;
}

ir_layout ir_choose_layout(const ir_kernel *kernel, ir_factors factors)
{
    const ir_kernel *first = first_items(kernel, factors.x);
    ir_difference difference;
    if (!ir_find_difference(first, IR_DIFFERS_IN_X, &difference))
        return IR_INTERLEAVED;
    ir_uniformity uniformity = ir_find_uniformity(first);
    const ir_range *ranges = ir_find_ranges(first);
    ir_loop_forest forest = ir_find_loops(first);
    int gain = 0;
    IR_EACH_BLOCK (block, first)
        IR_EACH_INSTRUCTION (value, block) {
            if (!ir_has(value, IR_READS | IR_WRITES))
                continue;
            const ir_value *address = value->operands[0];
            const ir_loop *loop = forest.innermost[block->id];
            int weight = (address->type == IR_LOCAL_PTR ? 1 : GLOBAL_WEIGHT) * (loop ? LOOP_WEIGHT * loop->depth : 1);
            gain += weight * gain_of(value, ir_shape_in(&uniformity, address, block), ranges[address->id], factors.x,
                                     difference.always_alone & ir_block_bit(block));
        }
    return gain > 0 ? IR_ADJACENT : IR_INTERLEAVED;
}
