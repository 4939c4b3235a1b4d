/* What joins the host's side of a CUDA source to its module. */
#ifndef SPLIT_CUDA_GLUE_H
#define SPLIT_CUDA_GLUE_H

#include "include/scythe/module.h"
#include "tools/import/import.h"

/* C with the descriptor, and with a __cudaRegisterFatBinary that is to be private to the source's object. */
ir_text cuda_glue_make(const ir_module *module, const cuda_symbols *symbols, const char *source_path,
                       const sy_image_info images[], uint32_t image_count);

#endif
