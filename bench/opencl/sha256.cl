#include "bench/fields.h"

kernel void run(global const unsigned *block, global unsigned *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = sha256_of(block, i);
}
