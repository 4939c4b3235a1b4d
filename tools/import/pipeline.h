/* LLVM's passes, as Scythe runs them. */
#ifndef IMPORT_PIPELINE_H
#define IMPORT_PIPELINE_H

#include "spirv/ir/context.h"
#include "tools/import/llvm.h"

#include <llvm-c/TargetMachine.h>

/* The caller disposes of it. The first call also sets LLVM's options for the whole process. */
LLVMTargetMachineRef create_target_machine(ir_context *context, LLVMModuleRef module);

/* Takes a prepared module. Leaves each kernel with its calls inlined, no switch, no arithmetic on vectors, no division
   or conversion beyond 64 bits, and reducible control flow. */
void run_pipeline(ir_context *context, LLVMTargetMachineRef machine, const LLVMValueRef kernels[], size_t count,
                  unsigned optimisation_level);

/* The last step of that pipeline, and a way to run any list of passes. */
void legalise(ir_context *context, LLVMTargetMachineRef machine, LLVMModuleRef module);
void run_passes(ir_context *context, LLVMTargetMachineRef machine, LLVMModuleRef module, const char *passes);

#endif
