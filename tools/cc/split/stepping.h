/* For a debugger: host code that is the kernels' own C, which the runtime calls for one work-item at a time. */
#ifndef SPLIT_STEPPING_H
#define SPLIT_STEPPING_H

#include "spirv/ir/ir.h"
#include "tools/cc/split/edits.h"
#include "tools/cc/split/outline.h"

/* A C expression that is the current work-item, or NULL on the host. */
#define CURRENT_WORK_ITEM "__scythe_work_item()"
#define STEPPING_ENTRIES "__scythe_entries"

void stepping_declare(ir_text *prelude);
/* Makes the built-ins and assertions act for the current work-item, if there is one. */
void stepping_edit(edit_set *edits, const file_outline *outline);
/* Defines the entries, each of which calls a kernel with the arguments in a block. */
void stepping_define(ir_text *out, const file_outline *outline, const ir_module *module);

#endif
