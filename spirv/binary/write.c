#include "spirv/binary/spirv.h"

spirv_binary spirv_write_module(const ir_module *module) { ir_fail(module->context, IR_UNSUPPORTED, "no writer"); }
spirv_binary spirv_write_kernel(const ir_kernel *kernel) { ir_fail(kernel->context, IR_UNSUPPORTED, "no writer"); }
