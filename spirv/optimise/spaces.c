#include "spirv/optimise/optimise.h"

bool ir_infer_spaces(ir_kernel *kernel) { (void)kernel; return false; }
