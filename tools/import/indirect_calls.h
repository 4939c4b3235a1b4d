/* Function pointers and virtual calls, for CUDA sources. */
#ifndef IMPORT_INDIRECT_CALLS_H
#define IMPORT_INDIRECT_CALLS_H

#include "tools/import/translator.h"

/* Makes each function's address a number, and each call through a pointer a choice among direct calls. */
void make_calls_direct(ir_context *context, LLVMModuleRef module);

#endif
