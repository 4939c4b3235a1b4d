#include "spirv/lower/passes.h"

bool ir_lower_collectives(const ir_lowering *lowering) { (void)lowering; return false; }
