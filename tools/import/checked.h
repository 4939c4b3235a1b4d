/* The kernels once more, as the source has them: the optimiser deletes the very bugs that the checker must show. */
#ifndef IMPORT_CHECKED_H
#define IMPORT_CHECKED_H

#include "tools/import/translator.h"

#include <llvm-c/TargetMachine.h>

/* `copy` is a clone of `source` from before any pass, and the translator's module has the optimised kernels. Both
   modules then have the same variables, but the result lacks their initial data. */
ir_module *import_checked(translator *t, LLVMTargetMachineRef machine, LLVMModuleRef source, LLVMModuleRef copy);

#endif
