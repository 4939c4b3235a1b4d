/* What old code relies on: a warp in lock step, and threads that return before a barrier. */
#include "expect.h"

enum { THREADS = 128, BLOCKS = 3 };

__device__ void finish_in_one_warp(volatile int *sums, unsigned t)
{
    sums[t] += sums[t + 32];
    sums[t] += sums[t + 16];
    sums[t] += sums[t + 8];
    sums[t] += sums[t + 4];
    sums[t] += sums[t + 2];
    sums[t] += sums[t + 1];
}

/* The surplus threads have returned by the first barrier. */
__global__ void sum(int *totals, int n)
{
    __shared__ int sums[THREADS];
    unsigned t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    sums[t] = i < n ? i : 0;
    if (i >= n && t >= 64)
        return;
    __syncthreads();
    if (t < 64)
        sums[t] += sums[t + 64];
    __syncthreads();
    if (t < 32)
        finish_in_one_warp(sums, t);
    if (t == 0)
        totals[blockIdx.x] = sums[0];
}

/* Each step has other lanes, and the rest wait for them before a barrier of the whole block. */
__global__ void scan(int *wrong, int width)
{
    __shared__ volatile int cells[THREADS];
    int t = threadIdx.x, lane = t % warpSize;
    cells[t] = 1;
    for (int step = 1; step < width; step *= 2)
        if (lane >= step)
            cells[t] += cells[t - step];
    EXPECT_IN_KERNEL(cells[t | 31] == 32);
    if (lane == 5)
        cells[t] = 100;
    EXPECT_IN_KERNEL(cells[t - lane + 5] == 100);
    __syncthreads();
    EXPECT_IN_KERNEL(cells[t ^ 64] == (lane == 5 ? 100 : lane + 1));
}

__global__ void without_masks(int *wrong)
{
    int lane = threadIdx.x % warpSize;
    if (lane >= 30)
        return;
    EXPECT_IN_KERNEL(__activemask() == 0x3fffffff);
    if (lane % 2) {
        EXPECT_IN_KERNEL(__ballot(lane < 8) == 0xaa);
        EXPECT_IN_KERNEL(__shfl(lane, 3) == 3);
    } else {
        EXPECT_IN_KERNEL(__activemask() == 0x15555555);
        EXPECT_IN_KERNEL(__all(lane % 2 == 0));
    }
    for (int round = 0; round < lane % 4; round++)
        EXPECT_IN_KERNEL(__activemask() == (0x11111111u * (0xe << round & 0xf) & 0x3fffffff));
    EXPECT_IN_KERNEL(__shfl_xor(lane, 1) == (lane ^ 1));
    EXPECT_IN_KERNEL(__any(lane == 29));
}

int main()
{
    const int n = 2 * THREADS + 70;
    int *totals = shared_array<int>(BLOCKS), *wrong = shared_array<int>(1);
    sum<<<BLOCKS, THREADS>>>(totals, n);
    finish();
    EXPECT(totals[0] + totals[1] + totals[2] == n * (n - 1) / 2);

    scan<<<BLOCKS, THREADS>>>(wrong, 32);
    finish(wrong);
    without_masks<<<BLOCKS, THREADS>>>(wrong);
    finish(wrong);
    return verdict();
}
