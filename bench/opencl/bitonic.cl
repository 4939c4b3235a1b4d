#include "bench/shapes.h"

kernel void run(global const unsigned *in, global unsigned *out, int n)
{
    local unsigned keys[GROUP];
    int lane = get_local_id(0), i = get_global_id(0);
    keys[lane] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int run = 2; run <= GROUP; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int other = lane ^ gap;
            if (other > lane) {
                unsigned a = keys[lane], b = keys[other];
                if ((a > b) == ((lane & run) == 0))
                    keys[lane] = b, keys[other] = a;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    out[i] = keys[lane];
}
