/* Compiles only if our declarations of NVIDIA's driver agree with cuda.h. */
#include "lib/cuda/api.h"

#if __has_include(<cuda.h>)
#include <cuda.h>

#define X(name, symbol, parameters) \
    _Static_assert(__builtin_types_compatible_p(__typeof__(symbol), cu_result parameters), #symbol);
CUDA_FUNCTIONS(X)
#undef X

#define X(name, value) _Static_assert(CUDA_##name == (value), #name);
CUDA_RESULTS(X)
#undef X

#define X(name, value) _Static_assert(CU_##name == (value), #name);
CUDA_CONSTANTS(X)
#undef X
#endif
