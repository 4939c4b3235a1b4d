/* A module built by hand, so that the core can be tested, and sanitized, without scythe-cc. */
#include "check/runtime/rig.h"
#include "spirv/binary/spirv.h"
#include "spirv/ir/build.h"

#include <string.h>

enum { STIR, DERIVE, GUARD, NUMBER, NUMBER_IN_GROUP, TWICE, FOLLOW, KERNEL_COUNT };

#define SUBMIT(index, ...) sy_module_submit(&kernels_module, index, (const void *const[]){__VA_ARGS__})

void stir(uint32_t salt, uint32_t *data)
{
    SUBMIT(STIR, &salt, &data);
}

void derive(const uint32_t *from, uint32_t *to)
{
    SUBMIT(DERIVE, &from, &to);
}

void guard(uint32_t value, const uint32_t *from, uint32_t *to)
{
    SUBMIT(GUARD, &value, &from, &to);
}

void number(uint32_t *data)
{
    SUBMIT(NUMBER, &data);
}

void number_in_group(uint32_t *data)
{
    SUBMIT(NUMBER_IN_GROUP, &data);
}

void twice(double *data)
{
    SUBMIT(TWICE, &data);
}

void follow(uint32_t *const *pointers)
{
    SUBMIT(FOLLOW, &pointers);
}

#define WORD(name) {name, .size = sizeof(uint32_t)}
#define POINTER(name, T, flags) {name, sizeof(T), _Alignof(T), sizeof(T *), SY_PARAMETER_POINTER | (flags), 0}
#define INPUT(name, T) POINTER(name, T, SY_PARAMETER_TO_CONST)
#define OUTPUT(name, T) POINTER(name, T, 0)
#define KERNEL(name, ...)                               \
    {                                                   \
        #name,                                          \
        #name,                                          \
        (sy_kernel)name,                                \
        (sy_parameter_info[]){__VA_ARGS__},             \
        COUNT_OF(((sy_parameter_info[]){__VA_ARGS__})), \
        0,                                              \
        NULL}

static const sy_kernel_info kernels[KERNEL_COUNT] = {
    KERNEL(stir, WORD("salt"), OUTPUT("data", uint32_t)),
    KERNEL(derive, INPUT("from", uint32_t), OUTPUT("to", uint32_t)),
    KERNEL(guard, WORD("value"), INPUT("from", uint32_t), OUTPUT("to", uint32_t)),
    KERNEL(number, OUTPUT("data", uint32_t)),
    KERNEL(number_in_group, OUTPUT("data", uint32_t)),
    KERNEL(twice, OUTPUT("data", double)),
    KERNEL(follow, INPUT("pointers", void *)),
};

static void *handle;
sy_image_info kernels_image = {.kind = SY_IMAGE_SPIRV};
sy_module_info kernels_module = {.version = SY_MODULE_VERSION,
                                 .size = sizeof kernels_module,
                                 .handle = &handle,
                                 .source = "kernels.c",
                                 .images = &kernels_image,
                                 .kernels = kernels,
                                 .image_count = 1,
                                 .kernel_count = KERNEL_COUNT};

static ir_value *place_in_grid(ir_builder *b)
{
    ir_value *index = ir_position(b, IR_GLOBAL_ID, IR_DIMENSIONS - 1);
    for (unsigned d = IR_DIMENSIONS - 1; d-- > 0;) {
        index = ir_binary(b, IR_MUL, index, ir_position(b, IR_GLOBAL_SIZE, d));
        index = ir_binary(b, IR_ADD, index, ir_position(b, IR_GLOBAL_ID, d));
    }
    return index;
}

static ir_value *element(ir_builder *b, uint32_t parameter, ir_type type)
{
    ir_value *offset = ir_binary_constant(b, IR_MUL, place_in_grid(b), ir_type_bytes(type));
    return ir_build(b, IR_PTR_ADD, IR_GLOBAL_PTR, ir_param_value(b->kernel, parameter), offset);
}

static ir_value *load_element(ir_builder *b, uint32_t parameter, ir_type type)
{
    return ir_load(b, type, element(b, parameter, type));
}

static void store_element(ir_builder *b, uint32_t parameter, ir_value *value)
{
    ir_store(b, element(b, parameter, value->type), value);
}

static void stir_into(ir_builder *b, uint32_t to, uint32_t from, ir_value *salt)
{
    store_element(b, to, ir_binary(b, IR_ADD, ir_binary_constant(b, IR_MUL, load_element(b, from, IR_I32), 31), salt));
}

static ir_value *string(ir_builder *b, ir_module *module, const char *text)
{
    ir_variable *variable = ir_add_global(module, "text", strlen(text) + 1, 1);
    variable->initial = (const uint8_t *)text;
    variable->is_constant = true;
    return ir_variable_address(b->kernel, variable);
}

static void fail_on_match(ir_builder *b, ir_module *module)
{
    ir_kernel *kernel = b->kernel;
    ir_builder failing = ir_at_end(kernel, ir_add_block(kernel)), rest = ir_at_end(kernel, ir_add_block(kernel));
    ir_branch(b, ir_binary(b, IR_EQ, load_element(b, 1, IR_I32), ir_param_value(kernel, 0)), failing.block, rest.block);
    ir_build(&failing, IR_FAIL, IR_VOID, string(b, module, "forbidden"), string(b, module, "guard.c"),
             ir_constant(kernel, IR_I32, 7));
    ir_return(&failing);
    *b = rest;
}

static void build_body(ir_builder *b, ir_module *module, unsigned which)
{
    ir_value *one = ir_constant(b->kernel, IR_I32, 1), *value;
    switch (which) {
    case STIR:
        stir_into(b, 1, 1, ir_param_value(b->kernel, 0));
        break;
    case DERIVE:
        stir_into(b, 1, 0, one);
        break;
    case GUARD:
        fail_on_match(b, module);
        stir_into(b, 2, 1, one);
        break;
    case NUMBER:
        value = ir_binary(b, IR_ADD, ir_resize(b, place_in_grid(b), IR_I32, false), one);
        store_element(b, 0, ir_binary(b, IR_ADD, load_element(b, 0, IR_I32), value));
        break;
    case NUMBER_IN_GROUP:
        store_element(b, 0, ir_resize(b, ir_position(b, IR_LOCAL_ID, 0), IR_I32, false));
        break;
    case TWICE:
        value = load_element(b, 0, IR_F64);
        store_element(b, 0, ir_binary(b, IR_FADD, value, value));
        break;
    default:
        ir_store(b, load_element(b, 0, IR_GLOBAL_PTR), one);
    }
    ir_return(b);
}

static void build_module(void *context)
{
    ir_module *module = ir_module_new(context);
    for (unsigned which = 0; which < KERNEL_COUNT; which++) {
        ir_kernel *kernel = ir_add_kernel(module, kernels[which].entry);
        for (uint32_t i = 0; i < kernels[which].parameter_count; i++) {
            const sy_parameter_info *parameter = &kernels[which].parameters[i];
            ir_add_param(kernel, (ir_param){parameter->name, .type = parameter->flags ? IR_GLOBAL_PTR : IR_I32});
        }
        ir_builder b = ir_at_end(kernel, kernel->blocks.items[0]);
        build_body(&b, module, which);
        ir_tidy(kernel);
    }
    spirv_binary binary = spirv_write_module(module);
    kernels_image.data = binary.words;
    kernels_image.bytes = binary.count * sizeof *binary.words;
}

void kernels_build(void)
{
    static ir_context context;
    fault why;
    ck_assert_msg(fault_try(&why, &context, build_module, &context), "%s", why.message);
}
