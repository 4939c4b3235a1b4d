/* From a lowered kernel to bytecode: the set-up, and the instructions that compute values. */
#include "spirv/bytecode/emitter.h"
#include "spirv/ir/build.h"

enum { MAX_SET_UP_VECTORS = 12 }; /* each keeps its register for good */

/* Vectors of i1 are packed, so only selections and comparisons cross between them and other types. */
static ir_value *rewrite_bit_conversion(ir_builder *b, ir_value *value, void *user)
{
    (void)user;
    if ((value->op == IR_ZEXT || value->op == IR_SEXT) && value->operands[0]->type == IR_I1)
        return ir_select(b, value->operands[0], ir_constant(b->kernel, value->type, value->op == IR_ZEXT ? 1 : ~0ULL),
                         ir_constant(b->kernel, value->type, 0));
    if (value->op == IR_TRUNC && value->type == IR_I1)
        return ir_binary_constant(b, IR_NE, ir_binary_constant(b, IR_AND, value->operands[0], 1), 0);
    return NULL;
}

static bool keeps_its_bits(const ir_value *value)
{
    switch (value->op) {
    case IR_ZEXT:
        return value->type != IR_I64;
    case IR_BITCAST:
    case IR_PTR_TO_INT:
    case IR_INT_TO_PTR:
    case IR_SPACE_CAST:
        return true;
    default:
        return false;
    }
}

#define CASE(NAME, ...) case IR_##NAME:

static bc_opcode opcode_of(const ir_value *value, bc_kind kind)
{
    switch (value->op) {
        IR_INTEGER_COMPARE_OPS(CASE)
        IR_FLOAT_COMPARE_OPS(CASE)
    case IR_ILOGB:
        return (bc_opcode){kind, value->op, value->operands[0]->type, 0};
        IR_CONVERSION_OPS(CASE)
        return (bc_opcode){kind, value->op, value->type, value->operands[0]->type};
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return (bc_opcode){kind, value->op, kind == BC_SCALAR && value->type == IR_I1 ? IR_I32 : value->type, 0};
    case IR_PTR_ADD:
        return (bc_opcode){kind, IR_ADD, IR_I64, 0};
    case IR_SELECT:
        return (bc_opcode){kind, IR_SELECT, bc_storage_type(value->type), 0};
    case IR_CONSTANT:
    case IR_UNDEF:
        return (bc_opcode){kind, IR_CONSTANT, ir_type_bits(value->type) == 64 ? IR_I64 : IR_I32, 0};
    case IR_VARIABLE:
    case IR_LOCAL_MEMORY:
        return (bc_opcode){kind, value->type == IR_LOCAL_PTR ? IR_LOCAL_MEMORY : IR_VARIABLE, IR_I64, 0};
    default:
        return (bc_opcode){kind, value->op, value->type, 0};
    }
}

static uint64_t immediate_of(const bc_emitter *e, const ir_value *value)
{
    switch (value->op) {
    case IR_CONSTANT:
        return value->bits;
    case IR_VARIABLE:
        return e->variable_offsets[value->variable->index];
    case IR_LOCAL_MEMORY:
        return e->program.local_bytes;
    default:
        return ir_has(value, IR_IS_POSITION) ? value->dimension : 0;
    }
}

static void emit_operation(bc_emitter *e, const ir_value *value)
{
    bool is_scalar = e->uniformity.shapes[value->id].spread == IR_UNIFORM;
    bc_opcode opcode = opcode_of(value, is_scalar ? BC_SCALAR : BC_VECTOR);
    bc_instruction *instruction = bc_add(e, opcode, bc_define(e, value), value);
    instruction->bits = immediate_of(e, value);
    for (uint32_t i = 0; i < value->operand_count && i < BC_MAX_OPERANDS; i++)
        instruction->operands[i].offset = bc_register_of(e, value->operands[i], is_scalar);
}

static void emit_value(bc_emitter *e, const ir_value *value)
{
    bc_home *home = &e->homes[value->id];
    if (keeps_its_bits(value)) {
        if (e->uniformity.shapes[value->id].spread == IR_UNIFORM)
            home->scalar = e->homes[value->operands[0]->id].scalar;
        home->vector = bc_vector_of(e, value->operands[0]);
    } else if (value->op == IR_PARAM || value->op == IR_PARAM_FIELD || ir_has(value, IR_READS | IR_WRITES)) {
        bc_emit_access(e, value);
    } else if (value->op != IR_PHI && value->op != IR_GROUP_FENCE && !bc_emit_fused(e, value)) {
        emit_operation(e, value);
    }
    bc_add_splat(e, home, value->type);
}

static bool is_same_in_every_group(const bc_emitter *e, const ir_value *value)
{
    if (value->op == IR_PARAM_FIELD)
        return value->operands[0]->op == IR_CONSTANT;
    if (value->op == IR_PHI || value->op == IR_GROUP_ID || !ir_has(value, IR_IS_PURE))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!e->homes[value->operands[i]->id].is_set_up)
            return false;
    return true;
}

static void set_up(bc_emitter *e, const ir_value *value)
{
    emit_value(e, value);
    e->homes[value->id].is_set_up = true;
}

static void emit_set_up(bc_emitter *e)
{
    e->zero.scalar = bc_new_register(e, BC_ONE_SCALAR);
    bc_add(e, (bc_opcode){BC_SCALAR, IR_CONSTANT, IR_I64, 0}, e->zero.scalar, NULL);
    bc_add_splat(e, &e->zero, IR_I64);
    e->arguments = bc_new_register(e, BC_ONE_SCALAR);
    bc_add(e, (bc_opcode){BC_SCALAR, IR_PARAM_ADDRESS, IR_I64, 0}, e->arguments, NULL);
    e->private_bases = bc_new_vector(e, IR_I64);
    bc_add(e, (bc_opcode){BC_VECTOR, IR_VARIABLE, IR_I64, 0}, e->private_bases, NULL);

    e->block = e->kernel->blocks.items[0];
    for (uint32_t i = 0; i < e->kernel->leaves.count; i++)
        set_up(e, e->kernel->leaves.items[i]);
    uint32_t vectors = 0;
    IR_EACH_BLOCK (block, e->kernel) {
        e->block = block;
        IR_EACH_INSTRUCTION (value, block)
            if (is_same_in_every_group(e, value) &&
                (e->uniformity.shapes[value->id].spread == IR_UNIFORM || vectors++ < MAX_SET_UP_VECTORS))
                set_up(e, value);
    }
    bc_add(e, (bc_opcode){.kind = BC_READY}, 0, NULL);
    e->program.body = e->program.code.count;
}

static void emit_block(bc_emitter *e, const ir_block *block)
{
    e->block = block;
    e->labels.items[block->id] = e->program.code.count;
    for (const ir_value *value = block->first; value != block->last; value = value->next)
        if (!e->homes[value->id].is_set_up)
            emit_value(e, value);
    bc_emit_terminator(e);
}

static void emit_body(bc_emitter *e)
{
    IR_EACH_BLOCK (block, e->kernel) {
        IR_PUSH(e->context, e->labels, 0);
        IR_EACH_PHI (phi, block)
            bc_define(e, phi);
    }
    const ir_sweep *sweep = &e->uniformity.sweep;
    for (uint32_t i = 0; i < sweep->stations.count; i++) {
        const ir_station *station = &sweep->stations.items[i];
        if (station->is_close)
            e->spans[station->cycle->index] = (bc_span){e->labels.items[station->block->id], e->program.code.count - 1};
        else
            emit_block(e, station->block);
    }
    e->program.station_count = sweep->stations.count;
}

bc_program bc_emit(ir_kernel *kernel)
{
    ir_rewrite(kernel, rewrite_bit_conversion, NULL);
    uint64_t interleaved_bytes = bc_interleave_private_variables(kernel);
    bc_emitter e = {
        .program.interleaved_bytes = interleaved_bytes,
        .kernel = kernel,
        .context = kernel->context,
        .uniformity = ir_find_uniformity(kernel),
        .liveness = ir_find_liveness(kernel),
        .homes = IR_NEW(kernel->context, bc_home, kernel->value_count),
        .variable_offsets = IR_NEW(kernel->context, uint64_t, kernel->variables.count),
    };
    e.spans = IR_NEW(kernel->context, bc_span, e.uniformity.sweep.cycle_count);
    bc_new_register(&e, BC_ONE_SCALAR); /* number 0 stands for none */
    bc_lay_out_variables(&e);
    bc_count_uses(&e);
    emit_set_up(&e);
    emit_body(&e);
    bc_allocate_registers(&e);
    return e.program;
}
