/* Looks at no error code, and returns 0. */

template <typename T> __global__ void shift(T *data, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= count)
        /* bounds: work-item 100 writes data[100], but data has 100 elements (once) */
        data[i] = T(i);
}

__device__ int table[8];

__global__ void halves(int *out)
{
    extern __shared__ int values[];
    unsigned lane = threadIdx.x, half = lane < 16 ? 0xffff : 0xffff0000;
    values[lane] = lane;
    __syncwarp(half);
    out[lane] = values[lane ^ 8];
    /* race: work-item 0 reads byte 64 of the launch's local memory, which work-item 16 wrote at line-5, with no
       barrier between (32 times) */
    out[lane] += values[lane ^ 16];
    /* bounds: work-item 8 reads table[8], but table has 8 elements (24 times) */
    out[lane] += table[lane];
}

__global__ void clear(int *p)
{
    /* bounds: work-item 0 writes p[0], but p is not in the device's memory (once) */
    *p = 0;
}

int main()
{
    int *data, on_host;
    cudaMalloc(&data, 100 * sizeof *data);
    shift<<<2, 64>>>(data, 100);
    halves<<<1, 32, 32 * sizeof(int)>>>(data);
    clear<<<1, 1>>>(&on_host);
    return 0;
}
