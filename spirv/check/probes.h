/* Making a PROBE, for the checker and the profile. */
#ifndef CHECK_PROBES_H
#define CHECK_PROBES_H

#include "spirv/ir/build.h"
#include "spirv/ir/probe.h"

/* Operands are of any type, and zero where they are left out. The result is an i64. */
#define ir_build_probe(b, probe, ...) ir_build_probe_array(b, probe, (ir_value *[IR_PROBE_OPERANDS]){__VA_ARGS__})
ir_value *ir_build_probe_array(ir_builder *b, const ir_probe *probe, ir_value *const operands[IR_PROBE_OPERANDS]);

#endif
