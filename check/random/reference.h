/* In the reference, positions and meetings are the simulator's. Atomics and arithmetic keep their host bodies. */
#ifndef RANDOM_REFERENCE_H
#define RANDOM_REFERENCE_H

#include "check/random/simulator.h"

#undef sy_group_broadcast
#undef sy_group_reduce_add
#undef sy_group_reduce_min
#undef sy_group_reduce_max
#undef sy_group_inclusive_add
#undef sy_group_exclusive_add
#undef sy_shuffle
#undef sy_shuffle_up
#undef sy_shuffle_down
#undef sy_shuffle_xor
#undef sy_sub_group_reduce_add
#undef sy_sub_group_reduce_min
#undef sy_sub_group_reduce_max

#define sy_global_id(d) (sy_group_id(d) * sy_group_size(d) + sy_local_id(d))
#define sy_global_size(d) (sy_group_count(d) * sy_group_size(d))
#define sy_local_id(d) (+here.local_id[d])
#define sy_group_size(d) (+here.group_size[d])
#define sy_group_id(d) (+here.group_id[d])
#define sy_group_count(d) (+here.group_count[d])
#define sy_lane_id() (here.linear_id % SY_SUB_GROUP_SIZE)
#define sy_sub_group_id() (here.linear_id / SY_SUB_GROUP_SIZE)
#define sy_local_memory() ((void *)here.local_memory)

#define IN_GROUP(kind, v, source) ((__typeof__(+(v)))meet(MOST_GROUP_ITEMS, kind, v, source, __COUNTER__))
#define sy_barrier() IN_GROUP(MEET_SUM, 0, 0)
#define sy_group_any(p) ((bool)IN_GROUP(MEET_MAXIMUM, !!(p), 0))
#define sy_group_all(p) ((bool)IN_GROUP(MEET_MINIMUM, !!(p), 0))
#define sy_group_broadcast(v, linear_id) IN_GROUP(MEET_FETCH, v, linear_id)
#define sy_group_reduce_add(v) IN_GROUP(MEET_SUM, v, 0)
#define sy_group_reduce_min(v) IN_GROUP(MEET_MINIMUM, v, 0)
#define sy_group_reduce_max(v) IN_GROUP(MEET_MAXIMUM, v, 0)
#define sy_group_inclusive_add(v) IN_GROUP(MEET_INCLUSIVE_SUM, v, 0)
#define sy_group_exclusive_add(v) IN_GROUP(MEET_EXCLUSIVE_SUM, v, 0)

#define IN_SUB_GROUP(kind, v, source) ((__typeof__(+(v)))meet(SY_SUB_GROUP_SIZE, kind, v, source, __COUNTER__))
#define sy_sub_group_barrier() IN_SUB_GROUP(MEET_SUM, 0, 0)
#define sy_ballot(p) IN_SUB_GROUP(MEET_SUM, (uint32_t)!!(p) << sy_lane_id(), 0)
#define sy_shuffle(v, lane) IN_SUB_GROUP(MEET_FETCH, v, lane)
#define sy_shuffle_up(v, delta) IN_SUB_GROUP(MEET_FETCH, v, sy_lane_id() - (delta))
#define sy_shuffle_down(v, delta) IN_SUB_GROUP(MEET_FETCH, v, sy_lane_id() + (delta))
#define sy_shuffle_xor(v, mask) IN_SUB_GROUP(MEET_FETCH, v, sy_lane_id() ^ (mask))
#define sy_sub_group_reduce_add(v) IN_SUB_GROUP(MEET_SUM, v, 0)
#define sy_sub_group_reduce_min(v) IN_SUB_GROUP(MEET_MINIMUM, v, 0)
#define sy_sub_group_reduce_max(v) IN_SUB_GROUP(MEET_MAXIMUM, v, 0)

#endif
