#include "bench/fields.h"

kernel void run(global const unsigned long *seeds, global double *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = asian_payoff(seeds[i]);
}
