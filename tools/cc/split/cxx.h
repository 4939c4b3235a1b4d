/* Kernels are C. One that a C++ file defined would be a plain function, and fail only at its launch. */
#ifndef SPLIT_CXX_H
#define SPLIT_CXX_H

#include "tools/cc/split/source.h"

/* Prints an error for each, and is true if there is none. The file's other errors are left to clang. */
bool cxx_defines_no_kernel(source_file *source, const char *preprocessed_path);

#endif
