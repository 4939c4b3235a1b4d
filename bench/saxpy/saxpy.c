/* The smallest useful program, for timing a start and a compilation. */
#include "saxpy.h"
#include <scythe.h>

SY_KERNEL static void saxpy(const float *x, float *y)
{
    size_t i = sy_global_id(0);
    y[i] += 3.0F * x[i];
}

int main(void)
{
    float x[COUNT], y[COUNT];
    make_input(x, y);
    sy_queue *queue = sy_queue_create(NULL);
    sy_buffer *in = sy_buffer_wrap(x, COUNT), *out = sy_buffer_wrap(y, COUNT);
    sy_launch(queue, saxpy, sy_range(COUNT), sy_read(in), sy_read_write(out));
    sy_buffer_destroy(in);
    sy_buffer_destroy(out);
    return report_result(y);
}
