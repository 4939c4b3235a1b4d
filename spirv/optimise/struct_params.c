/* Reads a struct parameter where it lies, unless the kernel writes it or lets its address go. */
#include "spirv/ir/build.h"
#include "spirv/optimise/optimise.h"

enum { MOST_UNROLLED_WORDS = 32 };

typedef struct {
    bool needs_copy;
    ir_value *copy;
} param_use;

typedef struct {
    ir_value **origins; /* by id: the PARAM_ADDRESS behind an address or a load */
    param_use *uses;    /* by parameter */
} resolution;

static void trace_addresses(const ir_kernel *kernel, const resolution *state)
{
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (value, block)
            if (value->op == IR_PARAM_ADDRESS)
                state->origins[value->id] = value;
            else if ((value->op == IR_PTR_ADD || value->op == IR_LOAD) && value->operands[0]->op != IR_LOAD)
                state->origins[value->id] = state->origins[value->operands[0]->id];
}

static void find_other_uses(const ir_kernel *kernel, const resolution *state)
{
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++) {
                const ir_value *operand = value->operands[i], *origin = state->origins[operand->id];
                if (origin && operand->op != IR_LOAD && !state->origins[value->id])
                    state->uses[origin->index].needs_copy = true;
            }
}

static ir_value *read_field(ir_builder *b, uint32_t index, ir_type type, ir_value *offset, uint32_t align)
{
    ir_value *field = ir_build(b, IR_PARAM_FIELD, type, offset);
    field->index = index;
    field->align = align;
    return field;
}

static void copy_word(ir_builder *b, uint32_t index, ir_value *copy, ir_value *offset, uint32_t bytes)
{
    ir_value *word = read_field(b, index, ir_integer_type(bytes * 8), offset, bytes);
    ir_store(b, ir_binary(b, IR_PTR_ADD, copy, offset), word);
}

static ir_value *make_copy(ir_kernel *kernel, uint32_t index)
{
    const ir_param *param = &kernel->params.items[index];
    uint32_t word = param->align < 8 ? param->align : 8;
    while (param->size % word)
        word /= 2;
    const ir_variable *variable =
        ir_add_variable(kernel, param->name, IR_PRIVATE_PTR, param->size ? param->size : 1, param->align);
    ir_value *copy = ir_variable_address(kernel, variable);

    ir_builder b = ir_at_start(kernel, kernel->blocks.items[0]);
    b.location = kernel->location;
    if (param->size / word <= MOST_UNROLLED_WORDS) {
        for (uint32_t offset = 0; offset < param->size; offset += word)
            copy_word(&b, index, copy, ir_constant(kernel, IR_I64, offset), word);
        return copy;
    }
    ir_repeat loop = ir_begin_repeat(&b);
    ir_value *offset = ir_carry(&b, &loop, ir_constant(kernel, IR_I64, 0));
    copy_word(&b, index, copy, offset, word);
    ir_value *next = ir_binary_constant(&b, IR_ADD, offset, word);
    ir_carry_on(&b, offset, next);
    ir_repeat_while(&b, &loop, ir_binary_constant(&b, IR_ULT, next, param->size));
    return copy;
}

/* An address in a parameter that is only read becomes its offset. */
static ir_value *resolve(ir_builder *b, ir_value *value, void *user)
{
    const resolution *state = user;
    const ir_value *origin = state->origins[value->id];
    if (!origin || state->uses[origin->index].needs_copy)
        return NULL;
    if (value == origin)
        return ir_constant(b->kernel, IR_I64, 0);
    if (value->op == IR_PTR_ADD)
        return ir_is_constant(value->operands[0], 0) ? value->operands[1]
                                                     : ir_binary(b, IR_ADD, value->operands[0], value->operands[1]);
    return read_field(b, origin->index, value->type, value->operands[0], value->align);
}

static ir_value *use_copy(ir_builder *b, ir_value *value, void *user)
{
    (void)b;
    const resolution *state = user;
    return value->op == IR_PARAM_ADDRESS ? state->uses[value->index].copy : NULL;
}

bool ir_resolve_struct_params(ir_kernel *kernel)
{
    resolution state = {
        .origins = IR_NEW(kernel->context, ir_value *, kernel->value_count),
        .uses = IR_NEW(kernel->context, param_use, kernel->params.count),
    };
    trace_addresses(kernel, &state);
    find_other_uses(kernel, &state);
    bool changed = ir_rewrite(kernel, resolve, &state), has_copies = false;

    for (uint32_t i = 0; i < kernel->params.count; i++)
        if (state.uses[i].needs_copy) {
            state.uses[i].copy = make_copy(kernel, i);
            has_copies = true;
        }
    if (has_copies) {
        ir_tidy(kernel);
        ir_rewrite(kernel, use_copy, &state);
    }
    return changed || has_copies;
}
