/* What comes from outside the kernel's own code: constants, arguments, variables and positions. */
#include "tools/hostcode/emit/emitter.h"

enum { LEAST_ALIGN = 64 };

uint32_t lay_out_variables(emitter *e)
{
    const ir_kernel *kernel = e->plan->kernel;
    uint32_t most_align = LEAST_ALIGN;
    e->variable_offsets = IR_NEW(e->context, uint64_t, kernel->variables.count);
    for (uint32_t i = 0; i < kernel->variables.count; i++) {
        const ir_variable *variable = kernel->variables.items[i];
        uint32_t align = variable->align > LEAST_ALIGN ? variable->align : LEAST_ALIGN;
        uint64_t *used = &e->local_bytes, size = variable->size;
        if (variable->space == IR_PRIVATE_PTR) {
            uint64_t stride = (uint64_t)e->plan->wave.private_strides[i];
            used = &e->private_bytes;
            size = (stride ? ir_align_up(size, stride) : size) * wave_lanes(e->plan);
            align = e->plan->lanes > 1 ? align : variable->align;
        }
        most_align = align > most_align ? align : most_align;
        e->variable_offsets[i] = ir_align_up(*used, align);
        *used = e->variable_offsets[i] + size;
    }
    e->local_bytes = ir_align_up(e->local_bytes, most_align);
    e->private_bytes = ir_align_up(e->private_bytes, most_align);
    return most_align;
}

/* Arguments are read once, in the entry block. */
static LLVMValueRef argument(const emitter *e, ir_type type, uint64_t offset)
{
    emitter at_entry = *e;
    at_entry.b = e->entry;
    return load(&at_entry, lane_type(e, type), advance_by(&at_entry, BOX_POINTER(e, arguments), (int64_t)offset));
}

static LLVMValueRef parameter(const emitter *e, const ir_value *leaf)
{
    const ir_param *param = &e->plan->kernel->params.items[leaf->index];
    if (leaf->index == e->plan->block_param)
        return BOX_POINTER(e, arguments);
    if (param->role == IR_ROLE_USER)
        return argument(e, leaf->type, param->offset);
    return param->role == IR_ROLE_RECORDS ? BOX_POINTER(e, records) : BOX_POINTER(e, module_data);
}

static LLVMValueRef constant(const emitter *e, const ir_value *leaf)
{
    LLVMTypeRef type = lane_type(e, leaf->type);
    if (leaf->op == IR_UNDEF || ir_is_pointer(leaf->type))
        return LLVMConstNull(type);
    return LLVMConstBitCast(integer(LLVMIntTypeInContext(e->llvm, ir_type_bits(leaf->type)), (int64_t)leaf->bits),
                            type);
}

LLVMValueRef emit_leaf(emitter *e, const ir_value *leaf)
{
    if (leaf->op == IR_VARIABLE) {
        LLVMValueRef memory = leaf->type == IR_LOCAL_PTR ? e->local_memory
                              : e->frames                ? frame_private_memory(e)
                                                         : e->private_memory;
        return advance_by(e, memory, (int64_t)e->variable_offsets[leaf->variable->index]);
    }
    LLVMValueRef *known = &e->slots[leaf->id].here.at[0];
    if (!*known)
        *known = leaf->op == IR_PARAM ? parameter(e, leaf) : constant(e, leaf);
    return *known;
}

LLVMValueRef emit_param_field(const emitter *e, const ir_value *field)
{
    const ir_param *param = &e->plan->kernel->params.items[field->index];
    uint64_t offset = field->operands[0]->bits;
    if (offset > param->size || param->size - offset < ir_type_bytes(field->type))
        return LLVMConstNull(lane_type(e, field->type)); /* code that never runs may ask for anything */
    return argument(e, field->type, param->offset + offset);
}

/* ---- positions ---- */

static LLVMValueRef wave_place(const emitter *e, uint32_t dimension)
{
    return e->frames ? frame_place(e, dimension) : get(e, e->place[dimension]);
}

static LLVMValueRef narrow_position(const emitter *e, ir_op op, uint32_t d)
{
    switch (op) {
    case IR_GLOBAL_SIZE:
        return BOX_WORD(e, global_size, d);
    case IR_GROUP_COUNT:
        return BOX_WORD(e, group_count, d);
    case IR_GROUP_ID:
        return BOX_WORD(e, group_id, d);
    case IR_GROUP_SIZE:
        return BOX_WORD(e, size, d);
    case IR_LOCAL_ID:
        return wave_place(e, d);
    default:
        return LLVMBuildNUWAdd(e->b, BOX_WORD(e, first, d), wave_place(e, d), "");
    }
}

LLVMValueRef emit_position(const emitter *e, const ir_value *position, uint32_t piece)
{
    uint32_t d = position->dimension;
    LLVMValueRef value = narrow_position(e, position->op, d);
    /* This changes nothing, but lets LLVM work out each lane's low bits. */
    if (d == 0 && e->plan->wave.is_aligned && position->op != IR_GROUP_COUNT && position->op != IR_GROUP_ID)
        value = binary_constant(e, LLVMAnd, value, INT32_MAX & -(int64_t)e->plan->wave.width);
    value = LLVMBuildZExt(e->b, value, e->i64, "");
    return d == 1 && piece ? LLVMBuildNUWAdd(e->b, value, integer(e->i64, piece), "") : value;
}

pieces existing_lanes(const emitter *e)
{
    if (e->plan->wave.is_aligned || e->plan->lanes == 1)
        return full_mask(e);
    pieces mask = {0};
    LLVMValueRef left = splat(e, binary(e, LLVMSub, BOX_WORD(e, size, 0), wave_place(e, 0)));
    EACH_PIECE (p, e) {
        LLVMValueRef lanes = series(LLVMTypeOf(left), p * e->plan->lanes, 1);
        mask.at[p] = as_mask(e, LLVMBuildICmp(e->b, LLVMIntSLT, lanes, left, ""));
    }
    return mask;
}
