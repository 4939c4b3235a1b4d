/* Reads the instructions of a block. */
#include "spirv/binary/reader.h"

/* ---- operands and results ---- */

static ir_type scalar_type(spirv_reader *r, const spirv_layout *type)
{
    if (type->scalar == IR_VOID)
        spirv_unsupported(r, "opcode %u on a value that is no scalar", r->opcode);
    return type->scalar;
}

static ir_value *variable_address(spirv_reader *r, spirv_entity *entity)
{
    ir_kernel *kernel = r->builder.kernel;
    if (entity->owner != kernel) {
        entity->owner = kernel;
        entity->variable = ir_add_variable(kernel, entity->notes.name, entity->type->scalar,
                                           entity->type->element->size, spirv_pointee_alignment(entity));
    }
    return ir_variable_address(kernel, entity->variable);
}

static ir_value *global_address(spirv_reader *r, const spirv_entity *entity)
{
    ir_kernel *kernel = r->builder.kernel;
    if (entity->variable->space != IR_GLOBAL_PTR || entity->addend)
        spirv_unsupported(r, "a constant address, as an operand, that is not a variable's own");
    return ir_variable_address(kernel, entity->variable);
}

static ir_value *value_of(spirv_reader *r, spirv_entity *entity)
{
    ir_kernel *kernel = r->builder.kernel;
    switch (entity->kind) {
    case ENTITY_CONSTANT:
        if (entity->type->scalar == IR_PRIVATE_PTR || entity->type->scalar == IR_LOCAL_PTR)
            spirv_unsupported(r, "a null pointer to private or local memory");
        return ir_constant(kernel, scalar_type(r, entity->type), entity->bits);
    case ENTITY_UNDEF:
        return ir_undef(kernel, scalar_type(r, entity->type));
    case ENTITY_ADDRESS:
        return global_address(r, entity);
    case ENTITY_VARIABLE:
        return variable_address(r, entity);
    case ENTITY_COMPOSITE:
    case ENTITY_POSITIONS:
    case ENTITY_BUILT_IN:
        spirv_unsupported(r, "opcode %u on a vector or a composite", r->opcode);
    default:
        if (entity->kind != ENTITY_VALUE || entity->owner != kernel || entity->value->type == IR_VOID)
            spirv_malformed(r, "id %u is no value here", r->next[-1]);
        return entity->value;
    }
}

static ir_value *take_value(spirv_reader *r)
{
    return value_of(r, spirv_take_id(r));
}

/* An instruction whose operands are all the rest. */
static ir_value *build_from_rest(spirv_reader *r, ir_op op, ir_type type)
{
    uint32_t count = spirv_words_left(r);
    ir_value **operands = IR_NEW(r->context, ir_value *, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = take_value(r);
    return ir_build_array(&r->builder, op, type, count, operands);
}

/* ---- arithmetic ---- */

static ir_value *read_standard_call(spirv_reader *r, ir_type type)
{
    spirv_take(r, ENTITY_LIBRARY);
    ir_op op = spirv_find_op(SPIRV_STANDARD, spirv_take_word(r));
    if (op == IR_OP_COUNT)
        spirv_unsupported(r, "instruction %u of " SPIRV_STANDARD_LIBRARY, r->next[-1]);
    return build_from_rest(r, op, type);
}

static ir_value *read_resize(spirv_reader *r, ir_type type)
{
    ir_value *x = take_value(r);
    ir_op widen = r->opcode == SpvOpSConvert ? IR_SEXT : IR_ZEXT;
    return ir_build(&r->builder, ir_type_bits(type) < ir_type_bits(x->type) ? IR_TRUNC : widen, type, x);
}

/* This is also how a bool is widened. */
static ir_value *read_select(spirv_reader *r, ir_type type)
{
    ir_value *condition = take_value(r), *x = take_value(r), *y = take_value(r);
    bool widens = condition->type == IR_I1 && type != IR_I1 && ir_is_integer(type) && ir_is_constant(y, 0);
    if (widens && (ir_is_constant(x, 1) || ir_is_constant(x, UINT64_MAX)))
        return ir_build(&r->builder, x->bits == 1 ? IR_ZEXT : IR_SEXT, type, condition);
    return ir_build(&r->builder, IR_SELECT, type, condition, x, y);
}

static ir_value *read_bitcast(spirv_reader *r, ir_type type)
{
    ir_value *x = take_value(r);
    return x->type == type ? x : ir_build(&r->builder, IR_BITCAST, type, x);
}

static ir_value *read_component(spirv_reader *r, ir_type type)
{
    if (type != IR_I64)
        spirv_malformed(r, "a position is not of 64 bits");
    ir_op op = spirv_take(r, ENTITY_POSITIONS)->op;
    uint32_t dimension = spirv_take_word(r);
    if (dimension >= IR_DIMENSIONS)
        spirv_malformed(r, "there is no dimension %u", dimension);
    return ir_position(&r->builder, op, dimension);
}

/* ---- memory ---- */

static ir_value *read_pointer_addition(spirv_reader *r, ir_type type)
{
    spirv_entity *base = spirv_take_id(r);
    ir_value *pointer = value_of(r, base), *offset = take_value(r);
    if (!ir_is_pointer(pointer->type) || !ir_is_integer(offset->type))
        spirv_malformed(r, "an access chain needs a pointer and an integer");
    offset = ir_resize(&r->builder, offset, IR_I64, true);
    if (base->type->element->size != 1)
        offset = ir_binary_constant(&r->builder, IR_MUL, offset, base->type->element->size);
    return ir_build(&r->builder, IR_PTR_ADD, type, pointer, offset);
}

static ir_value *read_access_operands(spirv_reader *r, ir_value *access)
{
    uint32_t mask = spirv_words_left(r) ? spirv_take_word(r) : 0;
    if (mask & ~(SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask))
        spirv_unsupported(r, "memory operands %#x", mask);
    if (mask & SpvMemoryAccessVolatileMask)
        access->flags |= IR_VOLATILE;
    if (mask & SpvMemoryAccessAlignedMask)
        access->align = spirv_take_alignment(r);
    return access;
}

static bool points_into_constant(const spirv_entity *pointer)
{
    return pointer->kind == ENTITY_ADDRESS ? pointer->variable->is_constant : pointer->is_in_constant;
}

static ir_value *read_load(spirv_reader *r, ir_type type)
{
    bool is_in_constant = points_into_constant(spirv_peek_id(r));
    ir_value *load = read_access_operands(r, ir_load(&r->builder, type, take_value(r)));
    if (is_in_constant && !(load->flags & IR_VOLATILE))
        load->flags |= IR_INVARIANT;
    return load;
}

static void read_store(spirv_reader *r)
{
    ir_value *pointer = take_value(r), *value = take_value(r);
    read_access_operands(r, ir_store(&r->builder, pointer, value));
}

static void take_device_scope(spirv_reader *r)
{
    if (spirv_take_number(r) == SpvScopeCrossDevice)
        spirv_unsupported(r, "a scope wider than the device");
}

static void take_relaxed_order(spirv_reader *r)
{
    if (spirv_take_number(r) & (SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
                                SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask))
        spirv_unsupported(r, "an atomic operation that is not relaxed");
}

static ir_value *read_atomic(spirv_reader *r, ir_op op, ir_type type)
{
    ir_value *pointer = take_value(r);
    take_device_scope(r);
    take_relaxed_order(r);
    if (op == IR_ATOMIC_LOAD)
        return ir_build(&r->builder, op, type, pointer);
    if (op != IR_ATOMIC_CAS) {
        ir_value *value = take_value(r);
        return ir_build(&r->builder, op, type, pointer, value);
    }
    take_relaxed_order(r);
    ir_value *desired = take_value(r), *expected = take_value(r);
    return ir_build(&r->builder, op, type, pointer, expected, desired);
}

/* Ours order all memory in every way, so they serve for any semantics. */
static void read_barrier(spirv_reader *r)
{
    bool waits = r->opcode == SpvOpControlBarrier;
    uint64_t scope = spirv_take_number(r);
    if (waits && (scope != SpvScopeWorkgroup || spirv_take_number(r) != SpvScopeWorkgroup))
        spirv_unsupported(r, "a barrier that is not the group's");
    if (scope != SpvScopeWorkgroup && scope != SpvScopeDevice)
        spirv_unsupported(r, "a fence that is neither the group's nor the device's");
    spirv_take_number(r);
    ir_op fence = scope == SpvScopeDevice ? IR_FENCE : IR_GROUP_FENCE;
    ir_build(&r->builder, waits ? IR_BARRIER : fence, IR_VOID);
}

/* ---- collectives and calls ---- */

static ir_value *read_group_operation(spirv_reader *r, ir_type type)
{
    uint64_t scope = spirv_take_number(r);
    ir_op op = spirv_find_group_op(spirv_take_word(r));
    if (scope != SpvScopeWorkgroup || op == IR_OP_COUNT)
        spirv_unsupported(r, "a collective that is no reduction or scan of the whole group");
    return build_from_rest(r, op, type);
}

static ir_value *read_call(spirv_reader *r, ir_type type)
{
    const spirv_entity *function = spirv_take_id(r);
    if (function->kind != ENTITY_IMPORT)
        spirv_unsupported(r, "a call of a function that is not one of Scythe's imports");
    ir_value *call = build_from_rest(r, function->op, type);
    if (ir_has(call, IR_COMBINES))
        call->combine = function->combine;
    return call;
}

/* ---- control ---- */

static ir_block *take_block(spirv_reader *r)
{
    spirv_entity *label = spirv_take_id(r);
    ir_kernel *kernel = r->builder.kernel;
    if (label->kind == ENTITY_UNDEFINED)
        *label = (spirv_entity){.kind = ENTITY_LABEL, .owner = kernel, .block = ir_add_block(kernel)};
    if (label->kind != ENTITY_LABEL || label->owner != kernel)
        spirv_malformed(r, "id %u is no label of this function", r->next[-1]);
    return label->block;
}

static ir_block *take_successor(spirv_reader *r)
{
    ir_block *block = take_block(r);
    if (block == r->builder.kernel->blocks.items[0])
        spirv_malformed(r, "a branch to the first block");
    return block;
}

void spirv_read_label(spirv_reader *r, bool is_entry)
{
    ir_kernel *kernel = r->builder.kernel;
    if (is_entry) {
        r->builder.block = kernel->blocks.items[0];
        *spirv_take_result(r) = (spirv_entity){.kind = ENTITY_LABEL, .owner = kernel, .block = r->builder.block};
        return;
    }
    r->builder.block = take_block(r);
    if (r->builder.block->last)
        spirv_malformed(r, "label %u is defined twice", r->next[-1]);
}

static void read_terminator(spirv_reader *r)
{
    if (r->opcode == SpvOpReturn) {
        ir_return(&r->builder);
    } else if (r->opcode == SpvOpBranch) {
        ir_jump(&r->builder, take_successor(r));
    } else {
        ir_value *condition = take_value(r);
        ir_block *if_true = take_successor(r), *if_false = take_successor(r);
        ir_branch(&r->builder, condition, if_true, if_false);
    }
    r->builder = ir_at_end(r->builder.kernel, NULL); /* which also ends the OpLine */
}

static ir_value *open_phi(spirv_reader *r, ir_type type)
{
    const ir_value *previous = r->builder.block->last;
    if (previous && previous->op != IR_PHI)
        spirv_malformed(r, "a phi is not at the start of its block");
    ir_value *phi = ir_build(&r->builder, IR_PHI, type);
    IR_PUSH(r->context, r->phis, (spirv_open_phi){phi, r->start, r->next});
    spirv_skip_operands(r);
    return phi;
}

void spirv_close_phis(spirv_reader *r)
{
    const uint32_t *resume = r->start;
    for (uint32_t i = 0; i < r->phis.count; i++) {
        spirv_open_phi open = r->phis.items[i];
        spirv_seek(r, open.start);
        r->next = open.operands;
        do {
            ir_value *operand = take_value(r);
            ir_phi_add(r->builder.kernel, open.phi, operand, take_block(r));
        } while (spirv_words_left(r));
    }
    r->phis.count = 0;
    spirv_seek(r, resume);
}

/* ---- choosing ---- */

static ir_value *read_combining(spirv_reader *r, const spirv_combiner *combiner, ir_type type)
{
    ir_value *value =
        r->opcode == combiner->atomic ? read_atomic(r, IR_ATOMIC_UPDATE, type) : read_group_operation(r, type);
    value->combine = combiner->combine;
    return value;
}

/* IR_OP_COUNT unless the opcode is in the SPIR-V column of ops.h, or is the same for bools. */
static ir_op listed_op(SpvOp opcode)
{
    ir_op op = spirv_find_op(SPIRV_CORE, opcode);
    return op != IR_OP_COUNT ? op : spirv_find_logical_op(opcode);
}

static ir_value *read_listed(spirv_reader *r, ir_type type)
{
    const spirv_combiner *combiner = spirv_find_combiner(r->opcode);
    if (combiner)
        return read_combining(r, combiner, type);
    ir_op op = listed_op(r->opcode);
    return ir_ops[op].properties & IR_IS_ATOMIC ? read_atomic(r, op, type) : build_from_rest(r, op, type);
}

static ir_value *read_space_cast(spirv_reader *r, ir_type type)
{
    return build_from_rest(r, IR_SPACE_CAST, type);
}

typedef ir_value *value_reader(spirv_reader *r, ir_type type);

static value_reader *reader_for(spirv_reader *r)
{
    switch (r->opcode) {
    case SpvOpExtInst:
        return read_standard_call;
    case SpvOpUConvert:
    case SpvOpSConvert:
        return read_resize;
    case SpvOpSelect:
        return read_select;
    case SpvOpBitcast:
    case SpvOpCopyObject:
        return read_bitcast;
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
        return read_space_cast;
    case SpvOpCompositeExtract:
        return read_component;
    case SpvOpPtrAccessChain:
        return read_pointer_addition;
    case SpvOpLoad:
        return read_load;
    case SpvOpFunctionCall:
        return read_call;
    case SpvOpPhi:
        return open_phi;
    default:
        if (listed_op(r->opcode) == IR_OP_COUNT && !spirv_find_combiner(r->opcode))
            spirv_unsupported(r, "opcode %u in a block", r->opcode);
        return read_listed;
    }
}

/* The only vectors so far are the positions, of which each component is taken at once. */
static void read_vector(spirv_reader *r, spirv_entity *result)
{
    if (r->opcode != SpvOpLoad)
        spirv_unsupported(r, "opcode %u on a vector", r->opcode);
    result->op = spirv_take(r, ENTITY_BUILT_IN)->notes.position;
    result->kind = ENTITY_POSITIONS;
}

static void read_value(spirv_reader *r)
{
    value_reader *read = reader_for(r);
    spirv_entity *result = spirv_take_typed_result(r);
    if (result->type->opcode == SpvOpTypeVector) {
        read_vector(r, result);
        return;
    }
    bool is_void = result->type->opcode == SpvOpTypeVoid && r->opcode == SpvOpFunctionCall;
    if (read == read_bitcast || read == read_pointer_addition || read == read_space_cast)
        result->is_in_constant = points_into_constant(spirv_peek_id(r));
    ir_value *value = read(r, is_void ? IR_VOID : scalar_type(r, result->type));
    if (read != read_bitcast)
        value->flags |= result->notes.flags;
    result->kind = ENTITY_VALUE;
    result->owner = r->builder.kernel;
    result->value = value;
}

void spirv_read_instruction(spirv_reader *r)
{
    switch (r->opcode) {
    case SpvOpStore:
        read_store(r);
        break;
    case SpvOpAtomicStore:
        read_atomic(r, IR_ATOMIC_STORE, IR_VOID);
        break;
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier:
        read_barrier(r);
        break;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpReturn:
        read_terminator(r);
        break;
    default:
        read_value(r);
    }
}
