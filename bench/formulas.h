/* The arithmetic of one element, which is the same text in C, CUDA and OpenCL C. */
#ifndef BENCH_FORMULAS_H
#define BENCH_FORMULAS_H

#include "bench/shapes.h"

#ifdef __OPENCL_VERSION__
#define FLOAT_MATH(name) name
#define GLOBAL global
#else
#include <math.h>
#define FLOAT_MATH(name) name##f
#define GLOBAL
#endif

#if defined __CUDACC__
#define FORMULA static __device__ inline
#define TABLE static __constant__
#elif defined __OPENCL_VERSION__
#define FORMULA static inline
#define TABLE constant
#else
#define FORMULA static inline
#define TABLE static const
#endif

FORMULA float normal_cdf(float d)
{
    float k = 1.0F / (1.0F + 0.2316419F * FLOAT_MATH(fabs)(d));
    float series =
        k * (0.31938153F + k * (-0.356563782F + k * (1.781477937F + k * (-1.821255978F + k * 1.330274429F))));
    float tail = 0.39894228F * FLOAT_MATH(exp)(-0.5F * d * d) * series;
    return d > 0 ? 1.0F - tail : tail;
}

typedef struct {
    float call, put;
} option_prices;

/* Black and Scholes, with a volatility of 0.3 and interest of 0.02. */
FORMULA option_prices price_option(float spot, float strike, float years)
{
    float spread = 0.3F * FLOAT_MATH(sqrt)(years), present = strike * FLOAT_MATH(exp)(-0.02F * years);
    float d = (FLOAT_MATH(log)(spot / strike) + 0.065F * years) / spread;
    option_prices prices;
    prices.call = spot * normal_cdf(d) - present * normal_cdf(d - spread);
    prices.put = prices.call - spot + present;
    return prices;
}

FORMULA int escape_time(float shift_x, float shift_y, int x, int y, int n)
{
    float cr = shift_x - 2.0F + 3.0F * x / n, ci = shift_y - 1.5F + 3.0F * y / n, zr = 0, zi = 0;
    int steps = 0;
    for (; steps < MAX_ITERATIONS && zr * zr + zi * zi <= 4.0F; steps++) {
        float next = zr * zr - zi * zi + cr;
        zi = 2.0F * zr * zi + ci;
        zr = next;
    }
    return steps;
}

FORMULA float geometric_series(float first)
{
    float sum = 0;
    for (int step = 0; step < PIPELINE_STEPS; step++)
        sum = sum * 0.999F + first;
    return sum;
}

#endif
