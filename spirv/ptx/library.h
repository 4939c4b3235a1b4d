/* The maths library as PTX: maths/ and libclc, compiled when Scythe is built. */
#ifndef IR_PTX_LIBRARY_H
#define IR_PTX_LIBRARY_H

#include "spirv/ir/context.h"

/* The pieces that one module needs. */
typedef struct {
    ir_context *context;
    bool *is_needed;
} ptx_library;

ptx_library ptx_library_new(ir_context *context);
/* Adds a function, with all that it uses. */
void ptx_library_need(ptx_library *library, const char *name);
void ptx_library_write(const ptx_library *library, ir_text *out);

#endif
