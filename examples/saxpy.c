/* y += a x: the smallest whole program. It needs no other file:  scythe-cc -O2 saxpy.c -o saxpy  */
#include <scythe.h>
#include <stdio.h>

enum { COUNT = 100000 };

SY_KERNEL void saxpy(float a, const float *x, float *y)
{
    size_t i = sy_global_id(0);
    y[i] += a * x[i];
}

int main(void)
{
    static float x[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = i;
        y[i] = 10 * i;
    }

    sy_queue *q = sy_queue_create(NULL);
    if (!q)
        return 1;
    printf("on %s: %s\n", sy_queue_device(q)->id, sy_queue_device(q)->name);
    sy_buffer *bx = sy_buffer_wrap(x, COUNT), *by = sy_buffer_wrap(y, COUNT);

    sy_launch(q, saxpy, sy_range(COUNT), 2, sy_read(bx), sy_read_write(by));

    sy_buffer_destroy(bx);
    sy_buffer_destroy(by); /* waits, and writes the result back to y */

    bool is_right = sy_queue_destroy(q) == SY_OK;
    for (int i = 0; i < COUNT; i++)
        is_right &= y[i] == 12 * i;
    printf("y = %g, %g, %g ... %.0f\n%s\n", y[0], y[1], y[2], y[COUNT - 1], is_right ? "right" : "WRONG");
    return !is_right;
}
