#include "spirv/lower/passes.h"

bool ir_lower_generic_pointers(const ir_lowering *lowering) { (void)lowering; return false; }
