/* The host half of a file may use all that a kernel may not: threads, a variable-length array, _Thread_local,
   mutable statics, recursion, long double, function pointers, malloc and inline assembly.
   One function, gcd, serves both halves. */
#include "check/programs/expect.h"
#include <pthread.h>

enum { N = 500, THREADS = 4 };

static unsigned inputs[N], want[N];
static _Thread_local int calls;

static unsigned gcd(unsigned a, unsigned b)
{
    while (b) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

SY_KERNEL void common_factors(unsigned with, const unsigned *in, unsigned *out)
{
    size_t i = sy_global_id(0);
    out[i] = gcd(in[i], with);
}

static unsigned gcd_by_halving(unsigned a, unsigned b)
{
    calls++;
    if (a == b)
        return a;
    if (a % 2 == 0)
        return b % 2 ? gcd_by_halving(a / 2, b) : 2 * gcd_by_halving(a / 2, b / 2);
    return b % 2 == 0 || a < b ? gcd_by_halving(b, a) : gcd_by_halving(a - b, b);
}

static unsigned (*volatile reference)(unsigned, unsigned) = gcd_by_halving;

static void *work(void *first)
{
    for (int i = *(int *)first; i < N; i += THREADS)
        want[i] = reference(inputs[i], 720720);
    return NULL;
}

static long double mean(int n, const unsigned *values)
{
    long double shares[n], total = 0;
    for (int i = 0; i < n; i++)
        shares[i] = (long double)values[i] / n;
    __asm__ volatile("" ::: "memory");
    for (int i = 0; i < n; i++)
        total += shares[i];
    return total;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        inputs[i] = random_int(1, 1000000);
    pthread_t threads[THREADS];
    int first[THREADS];
    for (int t = 0; t < THREADS; t++) {
        first[t] = t;
        if (pthread_create(&threads[t], NULL, work, &first[t]) != 0) {
            puts("cannot start a thread");
            return 1;
        }
    }
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);

    unsigned *out = need(malloc(N * sizeof *out));
    poison(out, N * sizeof *out);
    sy_queue *q = need(sy_queue_create(NULL));
    sy_buffer *bi = sy_buffer_wrap(inputs, N), *bo = sy_buffer_wrap(out, N);
    void (*kernel)(unsigned, const unsigned *, unsigned *) = common_factors;
    sy_launch(q, kernel, sy_range(N), 720720, sy_read(bi), sy_write(bo));
    EXPECT_OK(sy_buffer_destroy(bi));
    EXPECT_OK(sy_buffer_destroy(bo));
    EXPECT_OK(sy_queue_destroy(q));

    for (int i = 0; i < N; i++)
        EXPECT(out[i] == want[i], "out[%d] is %u, not %u", i, out[i], want[i]);
    EXPECT(fabsl(mean(N, out) - mean(N, want)) < 1e-9L, "the means differ");
    EXPECT(gcd(84, 126) == 42, "gcd is wrong on the host");
    EXPECT(calls == 0, "a thread-local counter is shared");
    free(out);
    return verdict();
}
