#include "../course.h"

SY_KERNEL void count_positive(const int *in, int *out, int n)
{
    int i = sy_global_id(0);
    uint32_t votes = sy_ballot(i < n && in[i] > 0);
    if (sy_lane_id() == 0)
        sy_atomic_add(out, sy_popcount(votes));
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    sy_fill(q, sy_overwrite(out), &(int){0});
    sy_grid grid = sy_nd_range(sy_range(sy_round_up(n, 128)), sy_range(128));
    sy_launch(q, count_positive, grid, sy_read(in), sy_read_write(out), n);
}
