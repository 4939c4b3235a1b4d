/* options: -fno-strict-aliasing -ffp-contract=off */
/* What OpenCL C would get wrong if it were written plainly: pointers whose space is known only at run time, memory
   that is read as another type, narrow products, a product that must not fuse, and names that OpenCL has taken. */
#include "expect.h"

enum { GROUP = 24, ITEMS = 2 * GROUP };

typedef struct __attribute__((packed)) {
    char tag;
    double weight;
    short picks[3];
} options;

/* `global` and `local` have an element for each work-item. */
static unsigned visit(unsigned *global, unsigned *local, unsigned seed)
{
    unsigned private[2] = {seed, ~seed};
    unsigned *places[4] = {global, local, &private[seed >> 8 & 1], NULL};
    unsigned *to = places[seed % 3], *from = places[seed / 3 % 4];
    *to += from ? *from * 5 : 9;
    sy_atomic_xor(to, 0x5555);
    return *global + 3 * *local + 7 * private[0] + 11 * private[1] + (to == from);
}

static unsigned pun(unsigned *word, float *same, unsigned short half)
{
    *word = 1;
    *same = 2.5F;
    unsigned short product = (unsigned)half * half;
    return *word + product + (signed char)half / 3 + sy_ctz(half);
}

static unsigned unfused(float x, float M_E_F)
{
    float square = x * x, difference = square - M_E_F;
    unsigned bits;
    memcpy(&bits, &difference, sizeof bits);
    return bits;
}

static unsigned compute(unsigned *global, unsigned *local, float *same, options kernel)
{
    unsigned seed = *global;
    *local = seed * 13;
    unsigned sum = visit(global, local, seed) + kernel.picks[seed % 3] + kernel.tag + (unsigned)kernel.weight;
    return sum + pun(global, same, seed) + unfused(1 + (float)(seed % 4096) / 8192, 1);
}

SY_KERNEL void dot(unsigned *global, float *float4, options kernel, unsigned *barrier, int v1, int get_local_id)
{
    SY_LOCAL unsigned local[GROUP];
    size_t i = sy_global_id(0);
    barrier[i] = compute(global + i, local + sy_local_id(0), float4 + i, kernel) + v1 - get_local_id;
}

int main(void)
{
    unsigned seeds[ITEMS], got[ITEMS], want[ITEMS];
    options chosen = {-3, 1000.5, {-1, 20, 300}};
    for (size_t i = 0; i < ITEMS; i++) {
        unsigned global = seeds[i] = random_u32() / 12 * 12 + i % 12, local;
        want[i] = compute(&global, &local, (float *)&global, chosen) + 8 - 2;
    }

    sy_queue *q = need(sy_queue_create(NULL));
    sy_buffer *words = need(sy_buffer_wrap(seeds, ITEMS)), *results = need(sy_buffer_wrap(got, ITEMS));
    sy_launch(q, dot, sy_nd_range(sy_range(ITEMS), sy_range(GROUP)), sy_read_write(words), sy_read_write(words), chosen,
              sy_overwrite(results), 8, 2);
    EXPECT_OK(sy_buffer_destroy(words));
    EXPECT_OK(sy_buffer_destroy(results));
    for (size_t i = 0; i < ITEMS; i++)
        EXPECT(got[i] == want[i], "work-item %zu has %u, not %u", i, got[i], want[i]);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
