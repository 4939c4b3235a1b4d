#include "spirv/binary/spirv.h"

ir_module *spirv_read(ir_context *context, spirv_binary binary) { (void)binary; ir_fail(context, IR_UNSUPPORTED, "no reader"); }
