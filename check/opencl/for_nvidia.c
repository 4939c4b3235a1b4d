/* Turns a SPIR-V module on standard input into the OpenCL C that NVIDIA's driver would be given, so that its inline
   PTX can be assembled on a machine without that driver. */
#include "spirv/binary/spirv.h"
#include "spirv/opencl/opencl_c.h"

#include <stdio.h>

static void translate(void *user)
{
    ir_context *context = user;
    IR_LIST(uint32_t) words = {0};
    for (uint32_t word; fread(&word, sizeof word, 1, stdin) == 1;)
        IR_PUSH(context, words, word);
    ir_module *module = spirv_read(context, (spirv_binary){words.items, words.count});
    for (uint32_t i = 0; i < module->kernels.count; i++)
        ir_lower(module->kernels.items[i], &opencl_c_nvidia_target, &(ir_launch_facts){.is_whole = true});
    opencl_c_options options = {.has_inline_ptx = true};
    fputs(opencl_c_emit(module->kernels.items, module->kernels.count, &options), stdout);
}

int main(void)
{
    ir_context context = {0};
    ir_outcome outcome = ir_try(&context, translate, &context);
    if (outcome != IR_OK)
        fprintf(stderr, "%s\n", context.message);
    ir_context_release(&context);
    return outcome != IR_OK;
}
