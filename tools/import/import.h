/* From clang's unoptimised bitcode to the IR. The only code that sees LLVM. */
#ifndef IMPORT_H
#define IMPORT_H

#include "spirv/ir/ir.h"

/* What clang needs to turn preprocessed device source into that bitcode, before the user's language and
   floating-point options, the input and the output. Ends with NULL. */
extern const char *const import_clang_options[];

typedef struct {
    const char *bitcode_path;
    const char *const *kernel_names; /* plain C functions, which the source keeps with `used` if they are static */
    size_t kernel_count;
    unsigned optimisation_level; /* 0 to 3 */
} import_job;

/* Inlines, optimises and translates the kernels, in the job's order; each is tidy and verified. A construct that
   cannot be translated fails with a message of the form "file:line:column: what". */
ir_module *import_module(ir_context *context, const import_job *job);

#endif
