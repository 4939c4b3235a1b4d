/* nvcc's options. */
#ifndef CC_NVCC_H
#define CC_NVCC_H

#include "tools/cc/command.h"

/* The same command in clang's words, and in `options`. Fails on an option that Scythe cannot honour. */
word_list nvcc_translate(ir_context *context, const word_list *words, cuda_options *options);

#endif
