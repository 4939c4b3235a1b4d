/* Small kernels for the compiler's tests. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "check/suites.h"
#include "spirv/ir/build.h"

/* Holds all that a test allocates. */
extern ir_context fixture_context;

/* A kernel "test" in a new module, with a builder at the end of its entry block. */
ir_builder fixture_kernel(void);
ir_value *fixture_param(ir_builder *b, const char *name, ir_type type);
/* Ends the builder's block with a return, then tidies and verifies the kernel. */
ir_kernel *fixture_finish(ir_builder *b);

/* Fails the test, with the compiler's message, if `statement` fails. */
#define FIXTURE_TRY(statement)                           \
    do {                                                 \
        jmp_buf failure, *outer = fixture_context.exit;  \
        fixture_context.exit = &failure;                 \
        if (setjmp(failure))                             \
            ck_abort_msg("%s", fixture_context.message); \
        statement;                                       \
        fixture_context.exit = outer;                    \
    } while (0)

const char *fixture_text(const ir_kernel *kernel);
unsigned fixture_count(const ir_kernel *kernel, ir_op op);

#endif
