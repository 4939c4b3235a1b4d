#include <cstdio>

constexpr int COUNT = 1024, BLOCK = 64;

__global__ void dot(const float *a, const float *b, float *total)
{
    __shared__ float sums[BLOCK];
    int i = blockIdx.x * blockDim.x + threadIdx.x, me = threadIdx.x;
    sums[me] = a[i] * b[i];
    __syncthreads();
    if (me < 32)
        for (int half = 32; half > 0; half /= 2) {
            if (me < half)
                sums[me] += sums[me + half];
#ifndef CARELESS
            __syncwarp();
#endif
        }
    if (me == 0)
        atomicAdd(total, sums[0]);
}

int main()
{
    float *a, *total;
    cudaMallocManaged(&a, COUNT * sizeof *a);
    cudaMallocManaged(&total, sizeof *total);
    for (int i = 0; i < COUNT; i++)
        a[i] = i % 4;
    *total = 0;

    dot<<<COUNT / BLOCK, BLOCK>>>(a, a, total);

    if (cudaDeviceSynchronize() == cudaSuccess)
        printf("%g\n", *total);
    cudaFree(a);
    cudaFree(total);
}
