/* Transposes and strided copies, each launched once, for the profile and Nsight Compute to count. */
#include <scythe.h>

enum { SIDE = 1024, TILE = 32, ROWS = 8, COUNT = SIDE * SIDE, COPIED = COUNT / TILE };

SY_KERNEL void naive_transpose(const float *in, float *out)
{
    size_t x = sy_global_id(0), y = sy_global_id(1);
    out[x * SIDE + y] = in[y * SIDE + x];
}

static void transpose_through(float *tile, size_t pitch, const float *in, float *out)
{
    size_t x = sy_local_id(0), left = sy_group_id(0) * TILE, top = sy_group_id(1) * TILE;
    for (size_t y = sy_local_id(1); y < TILE; y += ROWS)
        tile[y * pitch + x] = in[(top + y) * SIDE + left + x];
    sy_barrier();
    for (size_t y = sy_local_id(1); y < TILE; y += ROWS)
        out[(left + y) * SIDE + top + x] = tile[x * pitch + y];
}

SY_KERNEL void tiled_transpose(const float *in, float *out)
{
    SY_LOCAL float tile[TILE * TILE];
    transpose_through(tile, TILE, in, out);
}

SY_KERNEL void padded_transpose(const float *in, float *out)
{
    SY_LOCAL float tile[TILE * (TILE + 1)];
    transpose_through(tile, TILE + 1, in, out);
}

#define COPY(name, index)                            \
    SY_KERNEL void name(const float *in, float *out) \
    {                                                \
        size_t i = sy_global_id(0);                  \
        out[index] = in[index];                      \
    }

COPY(copy_stride_1, i)
COPY(copy_stride_2, 2 * i)
COPY(copy_stride_3, 3 * i)
COPY(copy_stride_4, 4 * i)
COPY(copy_stride_32, 32 * i)
COPY(copy_offset_1, i + 1)

int main(void)
{
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *in = sy_buffer_new(float, COUNT), *out = sy_buffer_new(float, COUNT);
    sy_fill(q, sy_overwrite(in), &(float){1});

    sy_grid by_element = sy_nd_range(sy_range(SIDE, SIDE), sy_range(TILE, ROWS));
    sy_grid by_tile = sy_nd_range(sy_range(SIDE, SIDE / TILE * ROWS), sy_range(TILE, ROWS));
    sy_launch(q, naive_transpose, by_element, sy_read(in), sy_overwrite(out));
    sy_launch(q, tiled_transpose, by_tile, sy_read(in), sy_overwrite(out));
    sy_launch(q, padded_transpose, by_tile, sy_read(in), sy_overwrite(out));

    void (*const copies[])(const float *, float *) = {copy_stride_1, copy_stride_2,  copy_stride_3,
                                                      copy_stride_4, copy_stride_32, copy_offset_1};
    for (size_t i = 0; i < sizeof copies / sizeof *copies; i++)
        sy_launch(q, copies[i], sy_nd_range(sy_range(COPIED), sy_range(256)), sy_read(in), sy_write(out));

    sy_buffer_destroy(in);
    sy_buffer_destroy(out);
    return sy_queue_destroy(q) != SY_OK;
}
