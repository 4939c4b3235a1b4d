#include "bench/formulas.h"

kernel void run(global const float *restrict spots, global const float *restrict strikes,
                global const float *restrict years, global float *restrict out, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    option_prices prices = price_option(spots[i], strikes[i], years[i]);
    out[i] = prices.call;
    out[n + i] = prices.put;
}
