/* char1 to double4 with their make_ functions, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* clang-format off */
#define SY_VECTOR_(name, align, members, parameters, ...) \
    typedef struct __align__(align) name { members; } name; \
    static SY_BOTH_ name make_##name parameters { name sy_made = {__VA_ARGS__}; return sy_made; }
#define SY_VECTORS_(name, T) \
    SY_VECTOR_(name##1, sizeof(T), T x, (T x), x) \
    SY_VECTOR_(name##2, 2 * sizeof(T), T x; T y, (T x, T y), x, y) \
    SY_VECTOR_(name##3, sizeof(T), T x; T y; T z, (T x, T y, T z), x, y, z) \
    SY_VECTOR_(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x; T y; T z; T w, (T x, T y, T z, T w), x, y, z, w)

SY_VECTORS_(char, signed char)
SY_VECTORS_(uchar, unsigned char)
SY_VECTORS_(short, short)
SY_VECTORS_(ushort, unsigned short)
SY_VECTORS_(int, int)
SY_VECTORS_(uint, unsigned)
SY_VECTORS_(long, long)
SY_VECTORS_(ulong, unsigned long)
SY_VECTORS_(longlong, long long)
SY_VECTORS_(ulonglong, unsigned long long)
SY_VECTORS_(float, float)
SY_VECTORS_(double, double)

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    SY_BOTH_ constexpr dim3(unsigned sy_x = 1, unsigned sy_y = 1, unsigned sy_z = 1) : x(sy_x), y(sy_y), z(sy_z) {}
    SY_BOTH_ constexpr dim3(uint3 sy_v) : x(sy_v.x), y(sy_v.y), z(sy_v.z) {}
    SY_BOTH_ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
/* clang-format on */

#endif
