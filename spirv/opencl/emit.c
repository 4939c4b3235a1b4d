#include "spirv/opencl/opencl_c.h"

const ir_target opencl_c_portable_target;
const char *opencl_c_emit(ir_kernel *const kernels[], size_t count, const opencl_c_options *options) { (void)count, (void)options; ir_fail(kernels[0]->context, IR_UNSUPPORTED, "no OpenCL C"); }
