/* How types, constants and variables are spelt in OpenCL C. */
#include "spirv/opencl/writer.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *name, *signed_name, *space;
} types[IR_TYPE_COUNT] = {
    [IR_I1] = {"bool", NULL, NULL},
    [IR_I8] = {"uchar", "char", NULL},
    [IR_I16] = {"ushort", "short", NULL},
    [IR_I32] = {"uint", "int", NULL},
    [IR_I64] = {"ulong", "long", NULL},
    [IR_F16] = {"ushort", NULL, NULL},
    [IR_F32] = {"float", NULL, NULL},
    [IR_F64] = {"double", NULL, NULL},
    [IR_PRIVATE_PTR] = {"private uchar *", NULL, "private"},
    [IR_GLOBAL_PTR] = {"global uchar *", NULL, "global"},
    [IR_LOCAL_PTR] = {"local uchar *", NULL, "local"},
};

const char *opencl_type(ir_type type)
{
    return types[type].name;
}

const char *opencl_space(ir_type pointer)
{
    return types[pointer].space;
}

/* Floats are given by their bits, which neither the locale nor the driver's parser can change. */
static const char *constant(ir_context *context, ir_type type, uint64_t bits)
{
    switch (type) {
    case IR_I1:
        return bits ? "true" : "false";
    case IR_I32:
        return ir_format(context, "%" PRIu64 "u", bits);
    case IR_I64:
        return ir_format(context, "%" PRIu64 "ul", bits);
    case IR_F32:
        return ir_format(context, "as_float(0x%08" PRIx64 "u)", bits);
    case IR_F64:
        return ir_format(context, "as_double(0x%016" PRIx64 "ul)", bits);
    default:
        return ir_format(context, "(%s)%" PRIu64, opencl_type(type), bits);
    }
}

const char *opencl_value(opencl_writer *w, const ir_value *value)
{
    switch (value->op) {
    case IR_CONSTANT:
        return constant(w->context, value->type, value->bits);
    case IR_UNDEF:
        return constant(w->context, value->type, 0);
    case IR_PARAM:
        return ir_format(w->context, "%s%s", ir_is_pointer(value->type) ? "(global uchar *)" : "",
                         w->param_names[value->index]);
    case IR_VARIABLE:
        return ir_format(w->context, "(%s)%s", opencl_type(value->type), w->variable_names[value->variable->index]);
    default:
        return ir_format(w->context, "v%u", value->id);
    }
}

const char *opencl_signed_value(opencl_writer *w, const ir_value *value)
{
    const char *text = opencl_value(w, value);
    return value->type == IR_I1 ? ir_format(w->context, "-(int)%s", text)
                                : ir_format(w->context, "(%s)%s", types[value->type].signed_name, text);
}

void opencl_define(opencl_writer *w, const char *text)
{
    for (uint32_t i = 0; i < w->definitions.count; i++)
        if (strcmp(w->definitions.items[i], text) == 0)
            return;
    IR_PUSH(w->context, w->definitions, text);
    ir_append(&w->prelude, "%s\n", text);
}
