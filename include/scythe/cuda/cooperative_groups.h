/* Cooperative groups: the grid, the block, tiles, and sets of a warp's lanes. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#ifdef __CUDA__

/* clang-format off */
namespace cooperative_groups {

SY_DEVICE_ unsigned sy_rank_in_block_() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
SY_DEVICE_ unsigned sy_block_size_() { return blockDim.x * blockDim.y * blockDim.z; }

/* The lanes of the tile that holds this thread. */
SY_DEVICE_ unsigned sy_tile_lanes_(unsigned size)
{
    return size >= 32 ? ~0u : ((1u << size) - 1) << (sy_lane_id_() & -size);
}

/* Any of the groups below but the grid. */
class thread_group {
protected:
    unsigned sy_lanes, sy_size, sy_rank; /* no lanes if it is more than a warp */

public:
    SY_DEVICE_ thread_group(unsigned lanes, unsigned size, unsigned rank) : sy_lanes(lanes), sy_size(size), sy_rank(rank) {}
    SY_DEVICE_ void sync() const { sy_lanes ? __syncwarp(sy_lanes) : __syncthreads(); }
    SY_DEVICE_ unsigned size() const { return sy_size; }
    SY_DEVICE_ unsigned num_threads() const { return sy_size; }
    SY_DEVICE_ unsigned thread_rank() const { return sy_rank; }
};

struct thread_block : thread_group {
    SY_DEVICE_ thread_block() : thread_group(0, sy_block_size_(), sy_rank_in_block_()) {}
    static SY_DEVICE_ void sync() { __syncthreads(); }
    static SY_DEVICE_ unsigned size() { return sy_block_size_(); }
    static SY_DEVICE_ unsigned num_threads() { return sy_block_size_(); }
    static SY_DEVICE_ unsigned thread_rank() { return sy_rank_in_block_(); }
    static SY_DEVICE_ dim3 group_index() { return blockIdx; }
    static SY_DEVICE_ dim3 thread_index() { return threadIdx; }
    static SY_DEVICE_ dim3 group_dim() { return blockDim; }
    static SY_DEVICE_ dim3 dim_threads() { return blockDim; }
};

/* No device has cooperative launches, so as in CUDA without one, the grid can be counted but not synchronised. */
struct grid_group {
    static SY_DEVICE_ bool is_valid() { return false; }
    static SY_DEVICE_ void sync()
    {
        __assert_fail("a grid is not synchronised; end the kernel there and launch another", __FILE__, __LINE__, "");
    }
    static SY_DEVICE_ dim3 block_index() { return blockIdx; }
    static SY_DEVICE_ dim3 dim_blocks() { return gridDim; }
    static SY_DEVICE_ dim3 group_dim() { return gridDim; }
    static SY_DEVICE_ unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static SY_DEVICE_ unsigned long long block_rank() { return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static SY_DEVICE_ unsigned long long size() { return num_blocks() * sy_block_size_(); }
    static SY_DEVICE_ unsigned long long num_threads() { return size(); }
    static SY_DEVICE_ unsigned long long thread_rank() { return block_rank() * sy_block_size_() + sy_rank_in_block_(); }
};

/* What tiles and coalesced groups share. A Group says which lane has a rank, and which ranks a set of lanes has. */
template <class Group> class sy_lane_group_ : public thread_group {
    SY_DEVICE_ const Group &self() const { return *static_cast<const Group *>(this); }

public:
    unsigned sy_meta_rank, sy_meta_size;

    SY_DEVICE_ sy_lane_group_(thread_group group, unsigned meta_rank, unsigned meta_size)
        : thread_group(group), sy_meta_rank(meta_rank), sy_meta_size(meta_size) {}
    SY_DEVICE_ unsigned meta_group_rank() const { return sy_meta_rank; }
    SY_DEVICE_ unsigned meta_group_size() const { return sy_meta_size; }
    SY_DEVICE_ unsigned sy_mask() const { return sy_lanes; }

    template <class Value> SY_DEVICE_ Value shfl(Value v, unsigned rank) const { return self().sy_from_rank(v, rank % sy_size); }
    template <class Value> SY_DEVICE_ Value shfl_up(Value v, unsigned delta) const { return self().sy_from_rank(v, sy_rank >= delta ? sy_rank - delta : sy_rank); }
    template <class Value> SY_DEVICE_ Value shfl_down(Value v, unsigned delta) const { return self().sy_from_rank(v, sy_rank + delta < sy_size ? sy_rank + delta : sy_rank); }
    template <class Value> SY_DEVICE_ Value shfl_xor(Value v, unsigned bits) const { return shfl(v, sy_rank ^ bits); }
    SY_DEVICE_ int any(int p) const { return ballot(p) != 0; }
    SY_DEVICE_ int all(int p) const { return ballot(!p) == 0; }
    SY_DEVICE_ unsigned ballot(int p) const { return self().sy_ranks_of(__ballot_sync(sy_lanes, p)); }
    template <class Value> SY_DEVICE_ unsigned match_any(Value v) const { return self().sy_ranks_of(__match_any_sync(sy_lanes, v)); }
    template <class Value> SY_DEVICE_ unsigned match_all(Value v, int &are_alike) const
    {
        return self().sy_ranks_of(__match_all_sync(sy_lanes, v, &are_alike));
    }
};

/* A tile of more than a warp meets through the block's barrier, so all such tiles must make the same calls. */
template <unsigned Size> struct sy_tile_ : sy_lane_group_<sy_tile_<Size>> {
    static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size is a power of two up to 1024");

    SY_DEVICE_ sy_tile_(unsigned parent_rank, unsigned parent_size)
        : sy_lane_group_<sy_tile_>({Size > 32 ? 0 : sy_tile_lanes_(Size), Size, thread_rank()}, parent_rank / Size,
                                   (parent_size + Size - 1) / Size) {}
    static SY_DEVICE_ void sync() { Size > 32 ? __syncthreads() : __syncwarp(sy_tile_lanes_(Size)); }
    static SY_DEVICE_ constexpr unsigned size() { return Size; }
    static SY_DEVICE_ constexpr unsigned num_threads() { return Size; }
    static SY_DEVICE_ unsigned thread_rank() { return (Size > 32 ? sy_rank_in_block_() : sy_lane_id_()) % Size; }

    template <class Value> static SY_DEVICE_ Value sy_from_rank(Value v, unsigned rank)
    {
        if (Size <= 32)
            return sy_from_lane_(sy_tile_lanes_(Size), v, sy_lane_at_(rank, Size));
        __shared__ __align__(alignof(Value)) char values[Size > 32 ? 1024 : 1][sizeof(Value)];
        __builtin_memcpy(values[sy_rank_in_block_()], &v, sizeof v);
        __syncthreads();
        __builtin_memcpy((void *)&v, values[sy_rank_in_block_() - thread_rank() + rank], sizeof v);
        __syncthreads();
        return v;
    }

    static SY_DEVICE_ unsigned sy_ranks_of(unsigned lanes)
    {
        static_assert(Size <= 32, "votes and matches need a tile of at most 32 threads");
        return lanes >> (sy_lane_id_() & -Size);
    }
};

template <unsigned Size, class Parent = void> struct thread_block_tile : sy_tile_<Size> {
    SY_DEVICE_ thread_block_tile(const sy_tile_<Size> &tile) : sy_tile_<Size>(tile) {}
};

struct coalesced_group : sy_lane_group_<coalesced_group> {
    SY_DEVICE_ explicit coalesced_group(unsigned lanes, unsigned meta_rank = 0, unsigned meta_size = 1)
        : sy_lane_group_({lanes, (unsigned)__popc(lanes), (unsigned)__popc(lanes & ((1u << sy_lane_id_()) - 1))},
                         meta_rank, meta_size) {}

    template <class Value> SY_DEVICE_ Value sy_from_rank(Value v, unsigned rank) const
    {
        return sy_from_lane_(sy_lanes, v, __fns(sy_lanes, 0, rank + 1));
    }

    SY_DEVICE_ unsigned sy_ranks_of(unsigned lanes) const
    {
        unsigned ranks = 0;
        for (unsigned left = sy_lanes, rank = 0; left; left &= left - 1, rank++)
            ranks |= (unsigned)((lanes & left & -left) != 0) << rank;
        return ranks;
    }
};

template <unsigned MostThreads = 1024> struct block_tile_memory {};

SY_DEVICE_ grid_group this_grid() { return {}; }
SY_DEVICE_ thread_block this_thread_block() { return {}; }
template <unsigned MostThreads> SY_DEVICE_ thread_block this_thread_block(block_tile_memory<MostThreads> &) { return {}; }
SY_DEVICE_ thread_block_tile<1> this_thread() { return sy_tile_<1>(0, 1); }
SY_DEVICE_ coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Group> SY_DEVICE_ void sync(const Group &group) { group.sync(); }
template <class Group> SY_DEVICE_ void synchronize(const Group &group) { group.sync(); }
template <class Group> SY_DEVICE_ auto thread_rank(const Group &group) -> decltype(group.thread_rank()) { return group.thread_rank(); }
template <class Group> SY_DEVICE_ auto group_size(const Group &group) -> decltype(group.size()) { return group.size(); }

/* ---- partitions ---- */

template <unsigned Size, class Parent> SY_DEVICE_ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    return sy_tile_<Size>(parent.thread_rank(), parent.size());
}

SY_DEVICE_ thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    return {sy_tile_lanes_(size), size, parent.thread_rank() % size};
}

SY_DEVICE_ coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    unsigned tile = parent.thread_rank() / size;
    return coalesced_group(__match_any_sync(parent.sy_mask(), (char)tile), tile, (parent.size() + size - 1) / size);
}

template <class Group, class Label> SY_DEVICE_ coalesced_group labeled_partition(const Group &parent, Label label)
{
    unsigned lanes = __match_any_sync(parent.sy_mask(), label);
    unsigned leaders = __ballot_sync(parent.sy_mask(), __ffs(lanes) - 1u == sy_lane_id_());
    return coalesced_group(lanes, __popc(leaders & ((lanes & -lanes) - 1)), __popc(leaders));
}

template <class Group> SY_DEVICE_ coalesced_group binary_partition(const Group &parent, bool p)
{
    unsigned yes = __ballot_sync(parent.sy_mask(), p), no = __ballot_sync(parent.sy_mask(), !p);
    return coalesced_group(p ? yes : no, p && no, 1 + (yes && no));
}

/* ---- reductions, scans and copies ---- */

#define SY_OPERATOR_(name, result) \
    template <class Value> struct name { SY_DEVICE_ Value operator()(Value x, Value y) const { return result; } };
SY_OPERATOR_(plus, x + y) SY_OPERATOR_(less, y < x ? y : x) SY_OPERATOR_(greater, x < y ? y : x)
SY_OPERATOR_(bit_and, x & y) SY_OPERATOR_(bit_or, x | y) SY_OPERATOR_(bit_xor, x ^ y)

template <class Group, class Value, class Operator = plus<Value>>
SY_DEVICE_ Value inclusive_scan(const Group &group, Value v, Operator combine = {})
{
    for (unsigned step = 1; step < group.size(); step *= 2) {
        Value below = group.shfl_up(v, step);
        v = group.thread_rank() >= step ? (Value)combine(below, v) : v;
    }
    return v;
}

template <class Group, class Value, class Operator = plus<Value>>
SY_DEVICE_ Value exclusive_scan(const Group &group, Value v, Operator combine = {})
{
    Value below = group.shfl_up(inclusive_scan(group, v, combine), 1);
    return group.thread_rank() ? below : Value{};
}

template <class Value, class Operator> SY_DEVICE_ Value reduce(const coalesced_group &group, Value v, Operator combine)
{
    return group.shfl(inclusive_scan(group, v, combine), group.size() - 1);
}

template <unsigned Size, class Value, class Operator> SY_DEVICE_ Value reduce(const sy_tile_<Size> &tile, Value v, Operator combine)
{
#pragma unroll
    for (unsigned bit = Size / 2; bit > 0; bit /= 2)
        v = combine(v, bit < 32 ? sy_from_lane_(sy_tile_lanes_(Size), v, sy_lane_id_() ^ bit) : tile.shfl_xor(v, bit));
    return v;
}

template <class Group, class Value> SY_DEVICE_ void memcpy_async(const Group &group, Value *to, const Value *from, size_t bytes)
{
    for (size_t i = group.thread_rank(); i < bytes / sizeof(Value); i += group.size())
        to[i] = from[i];
    for (size_t i = bytes - bytes % sizeof(Value) + group.thread_rank(); i < bytes; i += group.size())
        ((char *)to)[i] = ((const char *)from)[i];
}

template <class Group> SY_DEVICE_ void wait(const Group &group) { group.sync(); }
template <unsigned, class Group> SY_DEVICE_ void wait_prior(const Group &group) { group.sync(); }

}
/* clang-format on */

#endif
#endif
