/* The maths library as PTX: maths/, compiled when Scythe is built. */
#ifndef IR_PTX_LIBRARY_H
#define IR_PTX_LIBRARY_H

#include "spirv/ir/context.h"

/* The pieces that one module needs. */
typedef struct {
    ir_context *context;
    bool *is_needed;
} ptx_library;

ptx_library ptx_library_new(ir_context *context);
/* Adds what a function needs. Gives NULL if it is to be called, or else a block to stand in place of the call, which
   reads the registers argument1 and argument2, sets the register result, and goes to the label done. */
const char *ptx_library_need(ptx_library *library, const char *name);
void ptx_library_write(const ptx_library *library, ir_text *out);

#endif
