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

SY_KERNEL void scan_totals(int *totals)
{
    int i = sy_global_id(0);
    totals[i] = sy_group_exclusive_add(totals[i]);
}

SY_KERNEL void add_totals(const int *totals, int *out)
{
    int i = sy_global_id(0);
    out[i] += totals[i / GROUP];
}

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    size_t groups = sy_round_up(n, GROUP) / GROUP;
    sy_buffer *totals = sy_buffer_new(int, groups);
    sy_grid grid = sy_nd_range(sy_range(groups * GROUP), sy_range(GROUP));
    sy_launch(q, scan_groups, grid, sy_read(in), sy_overwrite(out), sy_overwrite(totals), n);
    sy_launch(q, scan_totals, sy_nd_range(sy_range(groups), sy_range(groups)), sy_read_write(totals));
    sy_launch(q, add_totals, sy_range(n), sy_read(totals), sy_read_write(out));
    sy_buffer_release(totals);
}
