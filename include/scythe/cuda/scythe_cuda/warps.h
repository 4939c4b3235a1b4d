/* Shuffles, votes, matches and reductions within a warp. */
#ifndef SCYTHE_CUDA_WARPS_H
#define SCYTHE_CUDA_WARPS_H

#include "threads.h"

/* clang-format off */
SY_IMPORTED_(unsigned, lane_id)
SY_IMPORTED_(void, masked_barrier, unsigned)
SY_IMPORTED_(unsigned, masked_ballot, unsigned, bool)
SY_IMPORTED_(unsigned, masked_shuffle, unsigned, unsigned, unsigned)

/* As a mask, this asks the importer for the lanes that would be here together in lock step. */
#define SY_LANES_TOGETHER_ 0u

SY_DEVICE_ unsigned __activemask() { return sy_masked_ballot_(SY_LANES_TOGETHER_, true); }
SY_DEVICE_ void __syncwarp(unsigned mask = ~0u) { sy_masked_barrier_(mask); }

/* ---- votes ---- */

SY_DEVICE_ unsigned __ballot_sync(unsigned mask, int p) { return sy_masked_ballot_(mask, p); }
SY_DEVICE_ int __any_sync(unsigned mask, int p) { return __ballot_sync(mask, p) != 0; }
SY_DEVICE_ int __all_sync(unsigned mask, int p) { return __ballot_sync(mask, !p) == 0; }
SY_DEVICE_ int __uni_sync(unsigned mask, int p) { return __any_sync(mask, p) == __all_sync(mask, p); }
SY_YIELDING_ SY_DEVICE_ unsigned __ballot(int p) { return __ballot_sync(SY_LANES_TOGETHER_, p); }
SY_YIELDING_ SY_DEVICE_ int __any(int p) { return __any_sync(SY_LANES_TOGETHER_, p); }
SY_YIELDING_ SY_DEVICE_ int __all(int p) { return __all_sync(SY_LANES_TOGETHER_, p); }

/* ---- shuffles ---- */

template <class Value> SY_DEVICE_ Value sy_from_lane_(unsigned mask, Value v, unsigned lane)
{
    unsigned words[(sizeof(Value) + 3) / 4] = {};
    __builtin_memcpy(words, &v, sizeof v);
#pragma unroll
    for (unsigned &word : words)
        word = sy_masked_shuffle_(mask, word, lane);
    __builtin_memcpy((void *)&v, words, sizeof v);
    return v;
}

/* The source lanes. A warp is cut into segments of `width`; a lane with no source in reach keeps its own value. */
SY_DEVICE_ unsigned sy_lane_at_(unsigned index, unsigned width)
{
    return (sy_lane_id_() & 31 & -width) | (index & (width - 1));
}
SY_DEVICE_ unsigned sy_lane_below_(unsigned delta, unsigned width)
{
    return (sy_lane_id_() & (width - 1)) >= (delta & 31) ? sy_lane_id_() - (delta & 31) : sy_lane_id_();
}
SY_DEVICE_ unsigned sy_lane_above_(unsigned delta, unsigned width)
{
    return (sy_lane_id_() & (width - 1)) + (delta & 31) < width ? sy_lane_id_() + (delta & 31) : sy_lane_id_();
}
SY_DEVICE_ unsigned sy_lane_across_(unsigned bits, unsigned width)
{
    unsigned other = sy_lane_id_() ^ (bits & 31);
    return (bits & 31) < width || other <= (sy_lane_id_() | (width - 1)) ? other : sy_lane_id_();
}

#define SY_SHUFFLE_(Value, name, Argument, source) \
    SY_YIELDING_ SY_DEVICE_ Value name##_sync(unsigned mask, Value v, Argument argument, int width = warpSize) \
    { \
        return sy_from_lane_(mask, v, source(argument, width)); \
    } \
    SY_YIELDING_ SY_DEVICE_ Value name(Value v, Argument argument, int width = warpSize) \
    { \
        return name##_sync(SY_LANES_TOGETHER_, v, argument, width); \
    }
#define SY_SHUFFLES_(Value) \
    SY_SHUFFLE_(Value, __shfl, int, sy_lane_at_) SY_SHUFFLE_(Value, __shfl_xor, int, sy_lane_across_) \
    SY_SHUFFLE_(Value, __shfl_up, unsigned, sy_lane_below_) SY_SHUFFLE_(Value, __shfl_down, unsigned, sy_lane_above_)

SY_SHUFFLES_(int) SY_SHUFFLES_(long) SY_SHUFFLES_(long long) SY_SHUFFLES_(float) SY_SHUFFLES_(double)
SY_SHUFFLES_(unsigned) SY_SHUFFLES_(unsigned long) SY_SHUFFLES_(unsigned long long)

/* ---- matches: one ballot for each bit ---- */

template <class Value> SY_DEVICE_ unsigned __match_any_sync(unsigned mask, Value v)
{
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &v, sizeof v);
    unsigned alike = __ballot_sync(mask, true);
    for (unsigned i = 0; i < 8 * sizeof v; i++, bits >>= 1)
        alike &= __ballot_sync(mask, bits & 1) ^ (bits & 1 ? 0 : ~0u);
    return alike;
}

template <class Value> SY_DEVICE_ unsigned __match_all_sync(unsigned mask, Value v, int *are_alike)
{
    *are_alike = __match_any_sync(mask, v) == __ballot_sync(mask, true);
    return *are_alike ? mask : 0;
}

/* ---- reductions ---- */

#define SY_WARP_REDUCTION_(Value, suffix, operation) \
    __device__ Value __reduce_##operation##_sync(unsigned, Value) __asm__("sy_masked_reduce_" #operation "__" #suffix);
SY_WARP_REDUCTION_(int, int, add) SY_WARP_REDUCTION_(unsigned, uint, add) SY_WARP_REDUCTION_(unsigned, uint, and)
SY_WARP_REDUCTION_(int, int, min) SY_WARP_REDUCTION_(unsigned, uint, min) SY_WARP_REDUCTION_(unsigned, uint, or)
SY_WARP_REDUCTION_(int, int, max) SY_WARP_REDUCTION_(unsigned, uint, max) SY_WARP_REDUCTION_(unsigned, uint, xor)
/* clang-format on */

#endif
