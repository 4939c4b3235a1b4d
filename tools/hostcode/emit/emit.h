/* From a kernel's plan to a function of LLVM's IR. */
#ifndef HOSTCODE_EMIT_H
#define HOSTCODE_EMIT_H

#include "tools/hostcode/plan/plan.h"
#include <llvm-c/Types.h>
#include <scythe/module.h>

typedef struct {
    ir_location location;
    const char *kernel, *text;
} code_remark;

typedef IR_LIST(code_remark) remark_list;

/* Adds the function to the module, and describes it in `entry`, but for `run`. */
LLVMValueRef emit_kernel(LLVMModuleRef module, const kernel_plan *plan, const char *symbol, sy_host_kernel *entry,
                         remark_list *remarks);

#endif
