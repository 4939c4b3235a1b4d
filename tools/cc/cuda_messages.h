/* What to say about the parts of CUDA that Scythe lacks. */
#ifndef CC_CUDA_MESSAGES_H
#define CC_CUDA_MESSAGES_H

#include "tools/cc/command.h"

/* clang's messages, with those about such parts reworded to say what to use. They end at the first of those,
   since the errors after it mostly follow from it. */
const char *cuda_explain(ir_context *context, const char *messages);
/* Fails if the command links one of NVIDIA's libraries. */
void cuda_refuse_libraries(const command_line *command);

#endif
