/* Atomics. All reach the whole device, which serves for a block too. */
#ifndef SCYTHE_CUDA_ATOMICS_H
#define SCYTHE_CUDA_ATOMICS_H

#include "threads.h"

/* clang-format off */
#define SY_SCOPES_(T, name, parameters, result) \
    SY_YIELDING_ SY_DEVICE_ T name parameters { return result; } \
    SY_YIELDING_ SY_DEVICE_ T name##_block parameters { return result; } \
    SY_YIELDING_ SY_DEVICE_ T name##_system parameters { return result; }
#define SY_ATOMIC_(T, suffix, name, operation) \
    SY_IMPORTED_(T, atomic_##operation##__##suffix, T *, T) \
    SY_SCOPES_(T, name, (T *p, T v), sy_atomic_##operation##__##suffix##_(p, v))
#define SY_CUDA_INTEGER_ATOMICS_(T, suffix) \
    SY_ATOMIC_(T, suffix, atomicAdd, add) SY_ATOMIC_(T, suffix, atomicSub, sub) \
    SY_ATOMIC_(T, suffix, atomicMin, min) SY_ATOMIC_(T, suffix, atomicMax, max) \
    SY_ATOMIC_(T, suffix, atomicAnd, and) SY_ATOMIC_(T, suffix, atomicOr, or) SY_ATOMIC_(T, suffix, atomicXor, xor) \
    SY_ATOMIC_(T, suffix, atomicExch, exchange) \
    SY_IMPORTED_(T, atomic_cas__##suffix, T *, T, T) \
    SY_SCOPES_(T, atomicCAS, (T *p, T expected, T desired), sy_atomic_cas__##suffix##_(p, expected, desired))

SY_CUDA_INTEGER_ATOMICS_(int, int)
SY_CUDA_INTEGER_ATOMICS_(unsigned, uint)
SY_CUDA_INTEGER_ATOMICS_(long long, llong)
SY_CUDA_INTEGER_ATOMICS_(unsigned long long, ullong)
SY_ATOMIC_(float, float, atomicAdd, add)
SY_ATOMIC_(float, float, atomicExch, exchange)
SY_ATOMIC_(double, double, atomicAdd, add)
/* clang-format on */

SY_YIELDING_ SY_DEVICE_ unsigned short atomicCAS(unsigned short *p, unsigned short expected, unsigned short desired)
{
    __atomic_compare_exchange_n(p, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

/* Replaces *p by update(*p), and returns the old value. */
template <class T, class Update> SY_DEVICE_ T sy_atomic_update_(T *p, Update update)
{
    T old = __atomic_load_n(p, __ATOMIC_RELAXED);
    for (T found; (found = atomicCAS(p, old, update(old))) != old;)
        old = found;
    return old;
}

/* Programs mostly give a limit at which the count wraps by itself, and then one addition does. */
SY_DEVICE_ unsigned sy_count_up_(unsigned *p, unsigned limit)
{
    if (limit == ~0u)
        return atomicAdd(p, 1u);
    return sy_atomic_update_(p, [=](unsigned old) __attribute__((nodebug)) { return old >= limit ? 0 : old + 1; });
}

SY_DEVICE_ unsigned sy_count_down_(unsigned *p, unsigned limit)
{
    if (limit == ~0u)
        return atomicSub(p, 1u);
    return sy_atomic_update_(p,
                             [=](unsigned old) __attribute__((nodebug)) { return old - 1 >= limit ? limit : old - 1; });
}

/* clang-format off */
SY_SCOPES_(unsigned, atomicInc, (unsigned *p, unsigned limit), sy_count_up_(p, limit))
SY_SCOPES_(unsigned, atomicDec, (unsigned *p, unsigned limit), sy_count_down_(p, limit))
/* clang-format on */

#endif
