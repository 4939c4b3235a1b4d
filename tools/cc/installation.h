/* Where the rest of Scythe is, found from this executable so that an installation can be moved. */
#ifndef CC_INSTALLATION_H
#define CC_INSTALLATION_H

#include "tools/cc/command.h"

/* The full path of scythe-split. */
const char *installation_splitter(ir_context *context);
/* The full path of the header that every CUDA source starts with. */
const char *installation_cuda_header(ir_context *context);

/* What every run of clang on the user's sources gets, after the user's options. */
void installation_add_headers(const command_line *command, word_list *words);
/* The runtime, the CUDA layer, libstdc++ and libm, if the command links a program or a shared library. */
void installation_add_libraries(const command_line *command, word_list *words);

#endif
