/* Arithmetic and conversions that name their rounding. Devices round only to nearest, so each finds the sign of that
   result's error exactly, and steps to the next number if it went the wrong way. */
#ifndef SCYTHE_CUDA_ROUNDING_H
#define SCYTHE_CUDA_ROUNDING_H

#include "maths.h"

/* clang-format off */
enum { sy_rn_, sy_rz_, sy_ru_, sy_rd_ };

/* `error` has the sign of the exact value less `nearest`. */
template <int mode, class T, class E> SY_DEVICE_ T sy_directed_(T nearest, E error)
{
    bool goes_up = mode == sy_ru_ || (mode == sy_rz_ && nearest < 0);
    bool goes_down = mode == sy_rd_ || (mode == sy_rz_ && nearest > 0);
    if (goes_up ? error > 0 : goes_down && error < 0)
        return nextafter(nearest, goes_up ? (T)INFINITY : (T)-INFINITY);
    return nearest;
}

template <int mode, class T> SY_DEVICE_ T sy_sum_(T x, T y)
{
#pragma clang fp contract(off)
    T sum = x + y, larger = fabs(x) < fabs(y) ? y : x, smaller = fabs(x) < fabs(y) ? x : y;
    return mode == sy_rd_ && sum == 0 ? -(-x - y) : sy_directed_<mode>(sum, smaller - (sum - larger));
}

/* The sign of x * y - z, where the two are close. On the mantissas it cannot underflow. */
template <class T> SY_DEVICE_ T sy_residual_(T x, T y, T z)
{
    int x_power, y_power;
    x = frexp(x, &x_power), y = frexp(y, &y_power);
    return fma(x, y, -ldexp(z, -x_power - y_power));
}

template <int mode, class T> SY_DEVICE_ T sy_product_(T x, T y)
{
#pragma clang fp contract(off)
    T product = x * y;
    return mode == sy_rn_ ? product : sy_directed_<mode>(product, sy_residual_(x, y, product));
}

template <int mode, class T> SY_DEVICE_ T sy_quotient_(T x, T y)
{
    T quotient = x / y;
    if (mode == sy_rn_ || isinf(x) || y == 0)
        return quotient;
    return sy_directed_<mode>(quotient, isinf(quotient) ? -quotient : sy_residual_(quotient, y, x) * (y < 0 ? 1 : -1));
}

template <int mode, class T> SY_DEVICE_ T sy_root_(T x)
{
    T root = sqrt(x);
    return mode == sy_rn_ ? root : sy_directed_<mode>(root, -sy_residual_(root, root, x));
}

/* It saturates, and a NaN gives 0. */
template <int mode, class I, class T> SY_BOTH_ I sy_to_integer_(T x)
{
    const I least = (I)-1 < 0 ? (I)(1ULL << (8 * sizeof(I) - 1)) : 0, most = (I)~least;
    T whole = mode == sy_rn_ ? rint(x) : mode == sy_ru_ ? ceil(x) : mode == sy_rd_ ? floor(x) : trunc(x);
    return whole >= (T)most ? most : whole > (T)least ? (I)whole : x != x ? 0 : least;
}

template <int mode, class T, class I> SY_DEVICE_ T sy_from_integer_(I x)
{
    T nearest = x;
    I back = sy_to_integer_<sy_rz_, I>(nearest);
    bool is_past_range = nearest == 2 * (T)((I)-1 < 0 ? 1ULL << (8 * sizeof(I) - 2) : 1ULL << (8 * sizeof(I) - 1));
    return sy_directed_<mode>(nearest, is_past_range || x < back ? -1 : x > back);
}

#define SY_IN_MODE_(T, name, suffix, parameters, ...) \
    template <int mode = sy##suffix##_> SY_DEVICE_ T name##suffix parameters { return __VA_ARGS__; }
#define SY_IN_EACH_MODE_(T, name, parameters, ...) \
    SY_IN_MODE_(T, name, _rn, parameters, __VA_ARGS__) SY_IN_MODE_(T, name, _rz, parameters, __VA_ARGS__) \
    SY_IN_MODE_(T, name, _ru, parameters, __VA_ARGS__) SY_IN_MODE_(T, name, _rd, parameters, __VA_ARGS__)
#define SY_ROUNDED_ARITHMETIC_(T, prefix) \
    SY_IN_EACH_MODE_(T, prefix##add, (T x, T y), sy_sum_<mode>(x, y)) \
    SY_IN_EACH_MODE_(T, prefix##sub, (T x, T y), sy_sum_<mode>(x, -y)) \
    SY_IN_EACH_MODE_(T, prefix##mul, (T x, T y), sy_product_<mode>(x, y)) \
    SY_IN_EACH_MODE_(T, prefix##div, (T x, T y), sy_quotient_<mode>(x, y)) \
    SY_IN_EACH_MODE_(T, prefix##rcp, (T x), sy_quotient_<mode>((T)1, x)) \
    SY_IN_EACH_MODE_(T, prefix##sqrt, (T x), sy_root_<mode>(x))
#define SY_ROUNDED_CONVERSIONS_(T, I, name) \
    SY_IN_EACH_MODE_(I, __##T##2##name, (T x), sy_to_integer_<mode, I>(x)) \
    SY_IN_EACH_MODE_(T, __##name##2##T, (I x), sy_from_integer_<mode, T>(x))
#define SY_ROUNDED_(T, prefix) \
    SY_ROUNDED_ARITHMETIC_(T, prefix) \
    SY_ROUNDED_CONVERSIONS_(T, int, int) SY_ROUNDED_CONVERSIONS_(T, unsigned, uint) \
    SY_ROUNDED_CONVERSIONS_(T, long long, ll) SY_ROUNDED_CONVERSIONS_(T, unsigned long long, ull)

SY_ROUNDED_(float, __f)
SY_ROUNDED_(double, __d)
SY_IN_EACH_MODE_(float, __double2float, (double x), sy_directed_<mode>((float)x, x - (float)x))

SY_DEVICE_ float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
SY_DEVICE_ float __fmaf_ieee_rn(float x, float y, float z) { return fmaf(x, y, z); }
SY_DEVICE_ double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
SY_DEVICE_ float __frsqrt_rn(float x) { return 1 / sqrt((double)x); }
/* clang-format on */

#endif
