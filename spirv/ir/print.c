/* The IR as text, for people. Nothing reads it back. */
#include "spirv/ir/ir.h"

#include <inttypes.h>
#include <string.h>

static void print_constant(ir_text *out, const ir_value *constant)
{
    if (ir_is_float(constant->type))
        ir_append(out, "%.*g", constant->type == IR_F64 ? 17 : 9, ir_float_value(constant->type, constant->bits));
    else if (constant->type == IR_I1)
        ir_append(out, "%s", constant->bits ? "true" : "false");
    else if (ir_is_pointer(constant->type))
        ir_append(out, "null");
    else
        ir_append(out, "%" PRId64, ir_sign_extend(constant->type, constant->bits));
}

static void print_variable_name(ir_text *out, const ir_variable *variable)
{
    ir_append(out, "%c%s.%u", variable->space == IR_GLOBAL_PTR ? '@' : '&', variable->name, variable->index);
}

/* Instructions are numbered from 0, whatever the number of leaves. */
static void print_operand(ir_text *out, const ir_kernel *kernel, const ir_value *value)
{
    if (value->op == IR_CONSTANT)
        print_constant(out, value);
    else if (value->op == IR_UNDEF)
        ir_append(out, "undef");
    else if (value->op == IR_PARAM)
        ir_append(out, "$%s", kernel->params.items[value->index].name);
    else if (value->op == IR_VARIABLE)
        print_variable_name(out, value->variable);
    else
        ir_append(out, "%%%u", value->id - kernel->leaves.count);
}

static void print_attributes(ir_text *out, const ir_kernel *kernel, const ir_value *value)
{
    static const char *const flag_names[] = {"nsw", "nuw", "fast", "volatile", "invariant"};
    if (ir_has(value, IR_IS_POSITION))
        ir_append(out, ".%u", value->dimension);
    if (ir_has(value, IR_COMBINES))
        ir_append(out, ".%s", ir_ops[value->combine].text);
    if (value->op == IR_PARAM_FIELD || value->op == IR_PARAM_ADDRESS)
        ir_append(out, ".%s", kernel->params.items[value->index].name);
    for (unsigned i = 0; i < COUNT_OF(flag_names); i++)
        if (value->flags >> i & 1)
            ir_append(out, " %s", flag_names[i]);
}

static void print_instruction(ir_text *out, const ir_kernel *kernel, const ir_value *value)
{
    if (value->type != IR_VOID) {
        print_operand(out, kernel, value);
        ir_append(out, " = %s ", ir_type_name(value->type));
    }
    ir_append(out, "%s", ir_ops[value->op].text);
    print_attributes(out, kernel, value);
    const char *separator = " ";
    for (uint32_t i = 0; i < value->operand_count; i++, separator = ", ") {
        ir_append(out, "%s", separator);
        if (value->op == IR_PHI)
            ir_append(out, "b%u: ", value->incoming[i]->id);
        print_operand(out, kernel, value->operands[i]);
    }
    if (ir_has(value, IR_IS_TERMINATOR))
        for (unsigned i = 0; i < ir_successor_count(value->block); i++, separator = ", ")
            ir_append(out, "%sb%u", separator, value->block->successors[i]->id);
    if (ir_has(value, IR_READS | IR_WRITES))
        ir_append(out, ", align %u", value->align);
}

/* A location is shown where it changes, and its file where that does. */
static void print_location(ir_text *out, ir_location location, ir_location *last)
{
    if (!location.file || !location.line)
        return;
    if (!last->file || strcmp(last->file, location.file) != 0)
        ir_append(out, "  ; %s:%u:%u", location.file, location.line, location.column);
    else if (last->line != location.line || last->column != location.column)
        ir_append(out, "  ; %u:%u", location.line, location.column);
    *last = location;
}

static void print_variable(ir_text *out, const ir_variable *variable)
{
    ir_append(out, "%s ", variable->is_constant ? "constant" : ir_type_name(variable->space));
    print_variable_name(out, variable);
    ir_append(out, ", %" PRIu64 " bytes, align %u", variable->size, variable->align);
    for (uint64_t i = 0; variable->initial && i < variable->size; i++)
        ir_append(out, "%s%02x", i ? "" : " = ", variable->initial[i]);
    for (uint32_t i = 0; i < variable->relocations.count; i++) {
        const ir_relocation *relocation = &variable->relocations.items[i];
        ir_append(out, ", at %" PRIu64 " ", relocation->offset);
        print_variable_name(out, relocation->target);
        ir_append(out, "%+" PRId64, relocation->addend);
    }
    ir_append(out, "\n");
}

static void print_param(ir_text *out, const ir_param *param)
{
    if (param->type == IR_VOID)
        ir_append(out, "struct(%u, align %u)", param->size, param->align);
    else
        ir_append(out, "%s", ir_type_name(param->type));
    ir_append(out, "%s $%s", param->is_restrict ? " restrict" : "", param->name);
}

void ir_print_kernel(ir_text *out, const ir_kernel *kernel)
{
    ir_append(out, "kernel %s(", kernel->name);
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        ir_append(out, "%s", i ? ", " : "");
        print_param(out, &kernel->params.items[i]);
    }
    ir_append(out, ")");
    if (kernel->group_size[0])
        ir_append(out, " group %u x %u x %u", kernel->group_size[0], kernel->group_size[1], kernel->group_size[2]);
    ir_append(out, "\n");
    for (uint32_t i = 0; i < kernel->variables.count; i++) {
        ir_append(out, "    ");
        print_variable(out, kernel->variables.items[i]);
    }
    ir_location last = {0};
    IR_EACH_BLOCK (block, kernel) {
        ir_append(out, "b%u:\n", block->id);
        IR_EACH_INSTRUCTION (instruction, block) {
            ir_append(out, "    ");
            print_instruction(out, kernel, instruction);
            print_location(out, instruction->location, &last);
            ir_append(out, "\n");
        }
    }
}

void ir_print_module(ir_text *out, const ir_module *module)
{
    for (uint32_t i = 0; i < module->variables.count; i++)
        print_variable(out, module->variables.items[i]);
    for (uint32_t i = 0; i < module->kernels.count; i++) {
        ir_append(out, "%s", i || module->variables.count ? "\n" : "");
        ir_print_kernel(out, module->kernels.items[i]);
    }
}
