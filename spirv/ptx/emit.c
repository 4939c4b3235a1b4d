#include "spirv/ptx/ptx.h"

const ir_target ptx_target;
const char *ptx_emit(ir_kernel *const kernels[], size_t count, const ptx_options *options) { (void)count, (void)options; ir_fail(kernels[0]->context, IR_UNSUPPORTED, "no PTX"); }
