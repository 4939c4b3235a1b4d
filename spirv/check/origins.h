/* Which parameter or variable each pointer of a tidy kernel comes from.

   Origins are numbered: the unknown one, the parameters, the kernel's variables, the launch's local memory, and the
   module's variables. */
#ifndef CHECK_ORIGINS_H
#define CHECK_ORIGINS_H

#include "spirv/ir/ir.h"

enum { ORIGIN_UNKNOWN, ORIGIN_FIRST_PARAM };

typedef struct {
    uint32_t first_variable, local_memory, first_global, count;
    uint32_t *of_value; /* by id; unknown for a stored pointer, and where there is a choice of several */
} ir_origins;

ir_origins ir_find_origins(const ir_kernel *kernel);

/* Whether the pointer is its first operand, moved or cast. */
static inline bool ir_derives_pointer(const ir_value *value)
{
    return value->op == IR_PTR_ADD || value->op == IR_SPACE_CAST;
}

#endif
