// saxpy.c in CUDA.
#include "saxpy.h"

__global__ void saxpy(const float *x, float *y)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += 3.0F * x[i];
}

int main()
{
    float *x, *y;
    if (cudaMallocManaged(&x, COUNT * sizeof *x) || cudaMallocManaged(&y, COUNT * sizeof *y))
        return EXIT_FAILURE;
    make_input(x, y);
    saxpy<<<COUNT / 256, 256>>>(x, y);
    cudaDeviceSynchronize();
    return report_result(y);
}
