/* Adding instructions and virtual registers, and finding a value's. */
#include "spirv/bytecode/emitter.h"

uint32_t bc_new_register(bc_emitter *e, bc_class class)
{
    IR_PUSH(e->context, e->classes, class);
    return e->classes.count - 1;
}

ir_type bc_storage_type(ir_type type)
{
    if (type == IR_I1)
        return IR_I1;
    return ir_type_bits(type) == 64 ? IR_I64 : IR_I32;
}

static bc_class class_of(ir_type type, bc_class narrow, bc_class wide)
{
    if (type == IR_I1)
        return BC_PACKED_BITS;
    return ir_type_bits(type) == 64 ? wide : narrow;
}

uint32_t bc_new_vector(bc_emitter *e, ir_type type)
{
    return bc_new_register(e, class_of(type, BC_NARROW_LANES, BC_WIDE_LANES));
}

bc_instruction *bc_add(bc_emitter *e, bc_opcode opcode, uint32_t result, const ir_value *source)
{
    IR_PUSH(e->context, e->program.code, (bc_instruction){.opcode = opcode, .result.offset = result, .source = source});
    return &e->program.code.items[e->program.code.count - 1];
}

uint32_t bc_define(bc_emitter *e, const ir_value *value)
{
    bc_home *home = &e->homes[value->id];
    if (value->type == IR_VOID)
        return 0;
    if (e->uniformity.shapes[value->id].spread == IR_UNIFORM)
        return home->scalar = bc_new_register(e, BC_ONE_SCALAR);
    return home->vector = bc_new_vector(e, value->type);
}

void bc_add_splat(bc_emitter *e, bc_home *home, ir_type type)
{
    if (!home->scalar || home->vector)
        return;
    home->vector = bc_new_register(e, class_of(type, BC_NARROW_SPLAT, BC_WIDE_SPLAT));
    bc_opcode opcode = {.kind = BC_SPLAT, .type = bc_storage_type(type)};
    bc_add(e, opcode, home->vector, NULL)->operands[0].offset = home->scalar;
}

bool bc_has_escaped(const bc_emitter *e, const ir_value *value)
{
    return !e->homes[value->id].is_set_up && ir_has_escaped(&e->uniformity, value, e->block);
}

bool bc_is_scalar(const bc_emitter *e, const ir_value *value)
{
    return e->homes[value->id].scalar && !bc_has_escaped(e, value);
}

uint32_t bc_vector_of(const bc_emitter *e, const ir_value *value)
{
    return bc_has_escaped(e, value) ? e->homes[value->id].escaped : e->homes[value->id].vector;
}

uint32_t bc_register_of(const bc_emitter *e, const ir_value *value, bool as_scalar)
{
    return as_scalar ? e->homes[value->id].scalar : bc_vector_of(e, value);
}
