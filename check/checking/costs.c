/* Kernels whose costs on a GPU can be worked out by hand. profile.sh looks for each line's comment in the profile. */
#include <scythe.h>

enum { GROUP = 64, N = 2 * GROUP, BINS = 4 };

SY_KERNEL void strides(const float *in, float *out, const sy_float4 *quads, double *wide)
{
    size_t i = sy_global_id(0);
    float a = in[i];                     /* reads in: 16 transactions, the fewest possible */
    float b = in[8 * i + 1];             /* reads in: 128 transactions, 8.00 times the fewest possible */
    float c = in[i + 1];                 /* reads in: 20 transactions, 1.25 times the fewest possible */
    float d = in[N];                     /* reads in: 4 transactions, the fewest possible */
    sy_float4 q = quads[i];              /* reads quads: 64 transactions, the fewest possible */
    out[i] = a * b + c * d;              /* computes: 384 operations, 0.75 for each byte moved */
    wide[2 * i] = q.x + q.y + q.z + q.w; /* writes wide: 64 transactions, 2.00 times the fewest possible */
}

SY_KERNEL void banks(const float *in, float *out)
{
    SY_LOCAL float tile[32 * GROUP];
    SY_LOCAL double pairs[GROUP];
    size_t id = sy_local_id(0);
    tile[32 * id] = in[id]; /* writes tile: 124 bank conflicts in 4 requests */
    pairs[id] = in[id];     /* writes pairs: 0 bank conflicts in 4 requests */
    sy_barrier();
    tile[2 * id + 1] = (float)pairs[id ^ 1]; /* writes tile: 4 bank conflicts in 4 requests */
    sy_barrier();
    out[sy_global_id(0)] = tile[id / 32 * 32]; /* reads tile: 0 bank conflicts in 4 requests */
}

SY_KERNEL void count_odd(unsigned *bins, unsigned *marks)
{
    size_t i = sy_global_id(0);
    // <script>"markup" & a \ stay text</script>
    sy_atomic_add(&bins[i % BINS], 1);           /* updates bins: 112 of 128 atomics collide within their sub-group */
    if (i % 2 && i < GROUP)                      /* branches: diverges 2 of 4 times */
        marks[i] = (unsigned char)"odd"[i / 32]; /* reads a string: 2 transactions, the fewest possible */
}

int main(void)
{
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *buffers[4];
    for (int i = 0; i < 4; i++) {
        buffers[i] = sy_buffer_new(char, 32 * N);
        sy_fill(q, sy_overwrite(buffers[i]), "");
    }
    sy_grid grid = sy_nd_range(sy_range(N), sy_range(GROUP));
    sy_launch(q, strides, grid, sy_read(buffers[0]), sy_write(buffers[1]), sy_read(buffers[2]), sy_write(buffers[3]));
    sy_launch(q, banks, grid, sy_read(buffers[0]), sy_write(buffers[1]));
    sy_launch(q, count_odd, grid, sy_read_write(buffers[0]), sy_write(buffers[1]));
    for (int i = 0; i < 4; i++)
        sy_buffer_destroy(buffers[i]);
    return sy_queue_destroy(q) != SY_OK;
}
