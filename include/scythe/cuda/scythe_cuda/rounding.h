/* Arithmetic and conversions that name their rounding. Devices round only to nearest, so each finds the sign of that
   result's error exactly, and steps to the next number if it went the wrong way. */
#ifndef SCYTHE_CUDA_ROUNDING_H
#define SCYTHE_CUDA_ROUNDING_H

#include "maths.h"

/* clang-format off */
enum { sy_rn_, sy_rz_, sy_ru_, sy_rd_ };

/* `error` has the sign of the exact value less `nearest`. */
template <int mode, class Value, class Error> SY_DEVICE_ Value sy_directed_(Value nearest, Error error)
{
    bool goes_up = mode == sy_ru_ || (mode == sy_rz_ && nearest < 0);
    bool goes_down = mode == sy_rd_ || (mode == sy_rz_ && nearest > 0);
    if (goes_up ? error > 0 : goes_down && error < 0)
        return nextafter(nearest, goes_up ? (Value)INFINITY : (Value)-INFINITY);
    return nearest;
}

template <int mode, class Value> SY_DEVICE_ Value sy_sum_(Value x, Value y)
{
#pragma clang fp contract(off)
    Value sum = x + y, larger = fabs(x) < fabs(y) ? y : x, smaller = fabs(x) < fabs(y) ? x : y;
    return mode == sy_rd_ && sum == 0 ? -(-x - y) : sy_directed_<mode>(sum, smaller - (sum - larger));
}

/* The sign of x * y - z, where the two are close. On the mantissas it cannot underflow. */
template <class Value> SY_DEVICE_ Value sy_residual_(Value x, Value y, Value z)
{
    int x_power, y_power;
    x = frexp(x, &x_power), y = frexp(y, &y_power);
    return fma(x, y, -ldexp(z, -x_power - y_power));
}

template <int mode, class Value> SY_DEVICE_ Value sy_product_(Value x, Value y)
{
#pragma clang fp contract(off)
    Value product = x * y;
    return mode == sy_rn_ ? product : sy_directed_<mode>(product, sy_residual_(x, y, product));
}

template <int mode, class Value> SY_DEVICE_ Value sy_quotient_(Value x, Value y)
{
    Value quotient = x / y;
    if (mode == sy_rn_ || isinf(x) || isinf(y) || y == 0)
        return quotient;
    Value excess = quotient == 0 ? -x : sy_residual_(quotient, y, x);
    return sy_directed_<mode>(quotient, isinf(quotient) ? -quotient : y < 0 ? excess : -excess);
}

template <int mode, class Value> SY_DEVICE_ Value sy_root_(Value x)
{
    Value root = sqrt(x);
    return mode == sy_rn_ ? root : sy_directed_<mode>(root, -sy_residual_(root, root, x));
}

/* It saturates, and a NaN gives 0. */
template <int mode, class Integer, class Value> SY_BOTH_ Integer sy_to_integer_(Value x)
{
    const Integer least = (Integer)-1 < 0 ? (Integer)(1ULL << (8 * sizeof(Integer) - 1)) : 0, most = (Integer)~least;
    Value whole = mode == sy_rn_ ? rint(x) : mode == sy_ru_ ? ceil(x) : mode == sy_rd_ ? floor(x) : trunc(x);
    return whole >= (Value)most ? most : whole > (Value)least ? (Integer)whole : x != x ? 0 : least;
}

template <int mode, class Value, class Integer> SY_DEVICE_ Value sy_from_integer_(Integer x)
{
    Value nearest = x;
    Integer back = sy_to_integer_<sy_rz_, Integer>(nearest);
    bool is_past_range = nearest == 2 * (Value)((Integer)-1 < 0 ? 1ULL << (8 * sizeof(Integer) - 2) : 1ULL << (8 * sizeof(Integer) - 1));
    return sy_directed_<mode>(nearest, is_past_range || x < back ? -1 : x > back);
}

#define SY_IN_MODE_(Value, name, suffix, parameters, ...) \
    template <int mode = sy##suffix##_> SY_DEVICE_ Value name##suffix parameters { return __VA_ARGS__; }
#define SY_IN_EACH_MODE_(Value, name, parameters, ...) \
    SY_IN_MODE_(Value, name, _rn, parameters, __VA_ARGS__) SY_IN_MODE_(Value, name, _rz, parameters, __VA_ARGS__) \
    SY_IN_MODE_(Value, name, _ru, parameters, __VA_ARGS__) SY_IN_MODE_(Value, name, _rd, parameters, __VA_ARGS__)
#define SY_ROUNDED_ARITHMETIC_(Value, prefix) \
    SY_IN_EACH_MODE_(Value, prefix##add, (Value x, Value y), sy_sum_<mode>(x, y)) \
    SY_IN_EACH_MODE_(Value, prefix##sub, (Value x, Value y), sy_sum_<mode>(x, -y)) \
    SY_IN_EACH_MODE_(Value, prefix##mul, (Value x, Value y), sy_product_<mode>(x, y)) \
    SY_IN_EACH_MODE_(Value, prefix##div, (Value x, Value y), sy_quotient_<mode>(x, y)) \
    SY_IN_EACH_MODE_(Value, prefix##rcp, (Value x), sy_quotient_<mode>((Value)1, x)) \
    SY_IN_EACH_MODE_(Value, prefix##sqrt, (Value x), sy_root_<mode>(x))
#define SY_ROUNDED_CONVERSIONS_(Value, Integer, name) \
    SY_IN_EACH_MODE_(Integer, __##Value##2##name, (Value x), sy_to_integer_<mode, Integer>(x)) \
    SY_IN_EACH_MODE_(Value, __##name##2##Value, (Integer x), sy_from_integer_<mode, Value>(x))
#define SY_ROUNDED_(Value, prefix) \
    SY_ROUNDED_ARITHMETIC_(Value, prefix) \
    SY_ROUNDED_CONVERSIONS_(Value, int, int) SY_ROUNDED_CONVERSIONS_(Value, unsigned, uint) \
    SY_ROUNDED_CONVERSIONS_(Value, long long, ll) SY_ROUNDED_CONVERSIONS_(Value, unsigned long long, ull)

SY_ROUNDED_(float, __f)
SY_ROUNDED_(double, __d)
SY_IN_EACH_MODE_(float, __double2float, (double x), sy_directed_<mode>((float)x, x - (float)x))

SY_DEVICE_ float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
SY_DEVICE_ float __fmaf_ieee_rn(float x, float y, float z) { return fmaf(x, y, z); }
SY_DEVICE_ double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
SY_DEVICE_ float __frsqrt_rn(float x) { return 1 / sqrt((double)x); }
/* clang-format on */

#endif
