#include "bench/fields.h"

kernel void run(global const particle *in, global particle *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = move_particle(in[i]);
}
