/* The instruction sets, and LLVM's back end for each. */
#ifndef HOSTCODE_MACHINE_H
#define HOSTCODE_MACHINE_H

#include "tools/hostcode/plan/plan.h"
#include <llvm-c/TargetMachine.h>

/* The widest is last. lib/cpu/machine.c asks CPUID for the same features. */
extern const instruction_set instruction_sets[];
extern const uint32_t instruction_set_count;

/* An empty module for one instruction set. Several threads may each have one. */
typedef struct {
    LLVMContextRef llvm;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
} back_end;

void back_end_open(ir_context *context, back_end *self, const instruction_set *isa);
/* Optimises the module and compiles it. Local labels get the prefix, to keep them apart from those of other code. */
const char *back_end_assemble(ir_context *context, const back_end *self, const char *label_prefix);
void back_end_close(back_end *self);

#endif
