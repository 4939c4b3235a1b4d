#include "../course.h"

/* Port this from CUDA:

   __global__ void count_positive(const int *in, int *out, int n)
   {
       int i = blockIdx.x * blockDim.x + threadIdx.x;
       unsigned votes = __ballot_sync(0xffffffff, i < n && in[i] > 0);
       if (threadIdx.x % warpSize == 0)
           atomicAdd(out, __popc(votes));
   }
*/

void solve(sy_queue *q, sy_buffer *in, sy_buffer *out, int n)
{
    /* cudaMemset(out, 0, sizeof(int));
       count_positive<<<(n + 127) / 128, 128>>>(in, out, n); */
}
