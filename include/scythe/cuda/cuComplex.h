/* Complex numbers as float2 and double2. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

/* clang-format off */
#define SY_COMPLEX_(C, T, f) \
    static SY_BOTH_ C make_##C(T real, T imaginary) { return make_##T##2(real, imaginary); } \
    static SY_BOTH_ T cuCreal##f(C a) { return a.x; } \
    static SY_BOTH_ T cuCimag##f(C a) { return a.y; } \
    static SY_BOTH_ T cuCabs##f(C a) { return hypot##f(a.x, a.y); } \
    static SY_BOTH_ C cuConj##f(C a) { return make_##C(a.x, -a.y); } \
    static SY_BOTH_ C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); } \
    static SY_BOTH_ C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); } \
    static SY_BOTH_ C cuCmul##f(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
    static SY_BOTH_ C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); } \
    static SY_BOTH_ C cuCdiv##f(C a, C b) \
    { \
        T scale = 1 / (fabs##f(b.x) + fabs##f(b.y)); /* keeps the squares in range */ \
        C unit = make_##C(b.x * scale, -b.y * scale), product = cuCmul##f(make_##C(a.x * scale, a.y * scale), unit); \
        T norm = unit.x * unit.x + unit.y * unit.y; \
        return make_##C(product.x / norm, product.y / norm); \
    }

SY_COMPLEX_(cuFloatComplex, float, f)
SY_COMPLEX_(cuDoubleComplex, double, )

static SY_BOTH_ cuComplex make_cuComplex(float real, float imaginary) { return make_float2(real, imaginary); }
static SY_BOTH_ cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_double2(a.x, a.y); }
static SY_BOTH_ cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return make_float2(a.x, a.y); }
/* clang-format on */

#endif
