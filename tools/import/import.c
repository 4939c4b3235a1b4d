#include "tools/import/import.h"

const char *const import_clang_options[] = {NULL};
ir_module *import_module(ir_context *context, const import_job *job) { (void)job; ir_fail(context, IR_UNSUPPORTED, "no importer"); }
