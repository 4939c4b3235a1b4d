#include <scythe.h>
#include <stdio.h>

enum { GROUP = 64 };

static bool is_prime(int number)
{
    for (int factor = 2; factor * factor <= number; factor++)
        if (number % factor == 0)
            return false;
    return number > 1;
}

/* The sum of `value` over this work-item and those before it in the group. */
static int scan(int value)
{
    SY_LOCAL int sums[GROUP];
    int me = sy_local_id(0);
    for (int reach = 1; reach < GROUP; reach *= 2) {
        sums[me] = value;
        sy_barrier();
        if (me >= reach)
            value += sums[me - reach];
        sy_barrier();
    }
    return value;
}

SY_KERNEL void gather_primes(int *primes)
{
    int number = sy_global_id(0);
    bool is_kept = is_prime(number);
    int kept_so_far = scan(is_kept);
    if (is_kept)
        primes[kept_so_far - 1] = number;
}

int main(void)
{
    static int primes[GROUP];
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *out = sy_buffer_wrap(primes, GROUP);
    sy_launch(q, gather_primes, sy_nd_range(sy_range(GROUP), sy_range(GROUP)), sy_write(out));
    sy_buffer_destroy(out);
    for (int i = 0; primes[i]; i++)
        printf("%d%c", primes[i], primes[i + 1] ? ' ' : '\n');
    return sy_queue_destroy(q) != SY_OK;
}
