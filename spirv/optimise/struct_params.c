#include "spirv/optimise/optimise.h"

bool ir_resolve_struct_params(ir_kernel *kernel) { (void)kernel; return false; }
