/* What the maths library is made of: libclc's functions, and the hardware's approximations. This folder is compiled
   for the GPU alone, and maths_NAME_TYPE there is the operation NAME of ops.h.

   libclc is part of the LLVM Project, under the Apache License 2.0 with LLVM Exceptions. */
#ifndef MATHS_LIBCLC_H
#define MATHS_LIBCLC_H

/* OpenCL C overloads its functions, so they have C++'s mangled names. */
#define LIBCLC_1(name, length)                                  \
    float clc_##name##f(float) __asm__("_Z" #length #name "f"); \
    double clc_##name(double) __asm__("_Z" #length #name "d");
#define LIBCLC_2(name, length)                                          \
    float clc_##name##f(float, float) __asm__("_Z" #length #name "ff"); \
    double clc_##name(double, double) __asm__("_Z" #length #name "dd");

/* clang-format off */
LIBCLC_1(round, 5) LIBCLC_1(cbrt, 4) LIBCLC_1(logb, 4)
LIBCLC_1(exp, 3) LIBCLC_1(exp2, 4) LIBCLC_1(exp10, 5) LIBCLC_1(expm1, 5)
LIBCLC_1(log, 3) LIBCLC_1(log2, 4) LIBCLC_1(log10, 5) LIBCLC_1(log1p, 5)
LIBCLC_1(sin, 3) LIBCLC_1(cos, 3) LIBCLC_1(tan, 3) LIBCLC_1(asin, 4) LIBCLC_1(acos, 4) LIBCLC_1(atan, 4)
LIBCLC_1(sinh, 4) LIBCLC_1(cosh, 4) LIBCLC_1(tanh, 4) LIBCLC_1(asinh, 5) LIBCLC_1(acosh, 5) LIBCLC_1(atanh, 5)
LIBCLC_1(erf, 3) LIBCLC_1(erfc, 4) LIBCLC_1(lgamma, 6)
LIBCLC_2(fdim, 4) LIBCLC_2(nextafter, 9) LIBCLC_2(pow, 3) LIBCLC_2(atan2, 5) LIBCLC_2(hypot, 5)

int clc_ilogb(double) __asm__("_Z5ilogbd");
/* clang-format on */

/* These flush subnormals, and are good to about 2 units in the last place; the logarithm near 1 only to 2^-22. */
float rough_exp2(float) __asm__("llvm.nvvm.ex2.approx.ftz.f32");
float rough_log2(float) __asm__("llvm.nvvm.lg2.approx.ftz.f");
float rough_reciprocal(float) __asm__("llvm.nvvm.rcp.approx.ftz.f");
/* Good to about 20 bits. */
double rough_double_reciprocal(double) __asm__("llvm.nvvm.rcp.approx.ftz.d");
/* Clamps to [0, 1]; a NaN gives 0. */
float saturate(float) __asm__("llvm.nvvm.saturate.f");

/* A rare case, kept out of the kernel's own code. */
#define RARE __attribute__((noinline)) static

#endif
