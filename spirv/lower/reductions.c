#include "spirv/lower/passes.h"

bool ir_lower_reductions(const ir_lowering *lowering) { (void)lowering; return false; }
