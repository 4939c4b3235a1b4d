#include "spirv/lower/passes.h"

bool ir_lower_meetings(const ir_lowering *lowering) { (void)lowering; return false; }
