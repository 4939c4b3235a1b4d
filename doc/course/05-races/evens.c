#include <scythe.h>
#include <stdio.h>

enum { COUNT = 4096 };

SY_KERNEL void count_evens(int *evens)
{
    if (sy_global_id(0) % 2 == 0) {
#ifdef CARELESS
        *evens += 1;
#else
        sy_atomic_add(evens, 1);
#endif
    }
}

int main(void)
{
    int evens = 0;
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *counter = sy_buffer_wrap(&evens, 1);
    sy_status status = sy_wait(sy_launch(q, count_evens, sy_range(COUNT), sy_read_write(counter)));
    sy_buffer_destroy(counter);
    sy_queue_destroy(q);
    if (status == SY_OK)
        printf("%d of %d numbers are even\n", evens, COUNT);
    return status != SY_OK;
}
