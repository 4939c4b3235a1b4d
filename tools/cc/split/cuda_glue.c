/* Describes a CUDA source's kernels and variables, as <scythe/cuda_module.h> asks. */
#include "tools/cc/split/cuda_glue.h"

#include "spirv/analysis/traits.h"
#include "tools/cc/split/descriptor.h"
#include "tools/cc/split/edits.h"
#include <inttypes.h>
#include <string.h>

/* C cannot name clang's stubs, so a byte of `__scythe_keys` stands for each, and the CUDA layer pairs them by name. */
static described_kernel describe_kernel(const ir_kernel *kernel, const cuda_kernel *symbol, uint32_t index)
{
    sy_parameter_info *parameters = IR_NEW(kernel->context, sy_parameter_info, kernel->params.count);
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        const ir_param *param = &kernel->params.items[i];
        parameters[i] = (sy_parameter_info){
            .name = param->name, .size = param->size, .flags = ir_is_pointer(param->type) ? SY_PARAMETER_POINTER : 0};
    }
    sy_kernel_info info = {.name = symbol->source_name,
                           .entry = kernel->name,
                           .parameters = parameters,
                           .parameter_count = kernel->params.count,
                           .flags = SY_KERNEL_FROM_CUDA};
    return (described_kernel){.info = info, .stub = ir_format(kernel->context, "&__scythe_keys[%u]", index)};
}

static void append_kernels(ir_text *out, const ir_module *module, const cuda_symbols *symbols)
{
    ir_append(out, "static const sy_cuda_kernel_info kernels[] = {\n");
    for (uint32_t i = 0; i < module->kernels.count; i++) {
        ir_traits traits = ir_find_traits(module->kernels.items[i]);
        const char *name = symbols->kernels.items[i].mangled_name;
        ir_append(out, "{%s, %" PRIu64 ", %" PRIu64 ", %u},\n", c_string(out->context, name, strlen(name)),
                  traits.local_bytes, traits.private_bytes, symbols->kernels.items[i].launch_bound);
    }
    ir_append(out, "};\n");
}

static void append_variables(ir_text *out, const cuda_symbols *symbols)
{
    ir_append(out, "static const sy_cuda_variable_info variables[] = {\n");
    for (uint32_t i = 0; i < symbols->variables.count; i++) {
        const cuda_variable *symbol = &symbols->variables.items[i];
        const ir_variable *variable = symbol->variable;
        ir_append(
            out, "{%s, %u, %d, %s},\n", c_string(out->context, symbol->mangled_name, strlen(symbol->mangled_name)),
            variable->index, symbol->is_managed,
            symbol->is_managed && variable->initial ? c_string(out->context, variable->initial, variable->size) : "0");
    }
    ir_append(out, "};\n");
}

ir_text cuda_glue_make(const ir_module *module, const cuda_symbols *symbols, const char *source_path,
                       const sy_image_info images[], uint32_t image_count)
{
    described_kernels kernels = {0};
    for (uint32_t i = 0; i < module->kernels.count; i++)
        IR_PUSH(module->context, kernels, describe_kernel(module->kernels.items[i], &symbols->kernels.items[i], i));

    ir_text text = ir_text_new(module->context);
    ir_append(&text, "#include <scythe/cuda_module.h>\nstatic char __scythe_keys[%u];\n", kernels.count);
    descriptor_declare(&text);
    descriptor_define(&text, source_path, &kernels, images, image_count);
    append_kernels(&text, module, symbols);
    append_variables(&text, symbols);
    ir_append(&text,
              "static const sy_cuda_module_info info = {(const void *)__scythe_module, kernels, variables, %u};\n"
              "void **__cudaRegisterFatBinary(void *unused) { return sy_cuda_module_register(&info); }\n",
              symbols->variables.count);
    return text;
}
