#include "../course.h"

enum { GROUP = 128 };

SY_KERNEL void scan_groups(const int *in, int *out, int *totals, int n)
{
    int i = sy_global_id(0);
    int sum = sy_group_inclusive_add(i < n ? in[i] : 0);
    if (i < n)
        out[i] = sum;
    if (sy_local_id(0) == GROUP - 1)
        totals[sy_group_id(0)] = sum;
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    size_t groups = sy_round_up(n, GROUP) / GROUP;
    sy_buffer *totals = sy_buffer_new(int, groups);
    sy_grid grid = sy_nd_range(sy_range(groups * GROUP), sy_range(GROUP));
    sy_launch(q, scan_groups, grid, sy_read(in), sy_overwrite(out), sy_overwrite(totals), n);
    /* Scan the totals in one group. Then add to each element the total of the groups before its own. */
    sy_buffer_release(totals);
}
