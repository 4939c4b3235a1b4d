/* Structs, unions, bit-fields, arrays and const tables, and the ways in which C copies them and points into them. */
/* options: -ffp-contract=off */
#include "check/programs/agree.h"

typedef struct __attribute__((packed)) {
    uint8_t tag;
    int low : 3, middle : 17;
    unsigned flag : 1;
    int64_t wide : 51;
    uint32_t word;
    double number;
} packet;

static uint64_t packed_fields(operands *o)
{
    packet *p = (packet *)(o->bytes + o->a % 8);
    uint64_t hash = mix(mix(mix(p->low, p->middle), p->wide), p->word);
    p->middle = (int)o->b;
    p->flag ^= 1;
    p->wide >>= 2;
    p->number = o->d;
    return hash;
}

static uint64_t plain_bit_fields(operands *o)
{
    struct {
        unsigned red : 5, green : 6, blue : 5, : 0;
        bool is_set : 1;
        signed char small : 4;
    } pixels[4] = {0};
    for (unsigned i = 0; i < 6; i++) {
        unsigned at = o->bytes[i] % 4;
        pixels[at].green += o->a >> i;
        pixels[at].is_set = o->b & 6;
        pixels[3 - at].small = (signed char)(o->c >> i);
    }
    unsigned at = o->a % 4;
    return mix(mix(pixels[at].red + pixels[at].green, pixels[at].is_set), pixels[at].small);
}

static uint64_t unions(operands *o)
{
    union {
        float numbers[2];
        uint64_t whole;
        uint8_t bytes[8];
        struct {
            int16_t first, second;
        };
    } u = {{o->x, o->y}};
    u.bytes[o->a % 8] ^= o->b;
    u.second = (int16_t)(u.first / 3);
    return u.whole;
}

static sy_float4 scaled(sy_float4 v, sy_int2 by)
{
    return (sy_float4){v.x * (float)by.x, v.y * (float)by.y, v.w, v.z};
}

static uint64_t vector_structs(operands *o)
{
    sy_int4 *ints = (sy_int4 *)o->bytes, v = ints[o->a % 2];
    ints[2] = (sy_int4){v.w, v.z, v.y ^ v.x, v.x};
    *(sy_float4 *)(o->bytes + 48) = scaled((sy_float4){o->x, o->y, 1, 2}, (sy_int2){v.x % 100, v.y % 100});
    ((sy_float2 *)o->bytes)[8 + o->b % 4] = (sy_float2){o->y, o->x};
    return 0;
}

typedef struct {
    double weights[3][3];
    char name[5];
    short count;
} large;

static large transposed(large m)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < i; j++) {
            double kept = m.weights[i][j];
            m.weights[i][j] = m.weights[j][i];
            m.weights[j][i] = kept;
        }
    m.count++;
    return m;
}

static uint64_t large_values(operands *o)
{
    large all[3] = {[1] = {.weights = {{1, 2, 3}, [2][0] = o->d}, .name = "four"}, [2].count = 7};
    all[o->a % 3] = transposed(all[o->b % 3]);
    large chosen = o->c & 1 ? all[0] : transposed(all[1 + o->c / 2 % 2]);
    return mix_bytes(mix_bytes(chosen.count, chosen.weights, sizeof chosen.weights), chosen.name, sizeof chosen.name);
}

static uint64_t memory_functions(operands *o)
{
    unsigned char own[40];
    memset(own, (int)o->c, sizeof own);
    memcpy(own + o->a % 8, o->bytes + o->b % 8, o->c % 33);
    memmove(own + o->b % 8, own + o->c % 8, o->a % 33);
    memmove(o->bytes + 3, o->bytes, 50);
    memmove(o->bytes + 50, o->bytes + 52, 24);
    memset(o->bytes + 80 + o->a % 4, 0, o->b % 12);
    return mix_bytes(0, own, sizeof own);
}

static uint64_t const_lengths(operands *o)
{
    const int rows = 3, columns = 2 * rows;
    unsigned char cells[rows][2][columns + 1];
    memcpy(cells, o->bytes, sizeof cells);
    return cells[o->a % rows][1][o->b % columns] + sizeof cells[0];
}

typedef enum { LEAF = -1, PAIR = 1 << 20 } kind;

typedef struct tree {
    kind kind;
    const char *label;
    const struct tree *children[2];
    const short *weight;
} tree;

static const short weights[] = {-7, 11, [5] = 13};
static const tree nodes[] = {
    {PAIR, "root", {&nodes[1], &nodes[2]}, weights + 1},
    {LEAF, "left", {NULL}, &weights[5]},
    {PAIR, "right", {&nodes[1], &(const tree){LEAF, "unnamed", {NULL}, weights}}, &weights[2]},
};

static uint64_t linked_tables(operands *o)
{
    static const double coefficients[2][3] = {{0.5, -1, 3}, {1e300, 1e-310}};
    uint64_t hash = bits_of(coefficients[o->a & 1][o->b % 3]), path = o->c;
    for (const tree *node = nodes; node; node = node->children[path & 1], path /= 2)
        hash = mix(mix(mix(hash, node->label[o->a % 4]), node->kind), *node->weight);
    return mix(hash, L"wide"[o->b % 4] + __func__[o->a % 6]);
}

typedef struct link {
    struct link *next;
    unsigned char *place;
} link;

static uint64_t stored_pointers(operands *o)
{
    unsigned char own[8] = {1, 2, 3};
    link links[5], *head = NULL;
    for (unsigned i = 0; i < o->a % 6; i++) {
        links[i] = (link){head, (o->b >> i & 1 ? own : o->bytes) + (o->c >> i) % 8};
        head = &links[i];
    }
    for (; head; head = head->next)
        *head->place += (unsigned char)(head - links) + 1;
    return mix_bytes(0, own, sizeof own);
}

static uint64_t pointers_as_integers(operands *o)
{
    unsigned char own[48] = {0};
    unsigned char *aligned = (unsigned char *)(((uintptr_t)own + 15) & ~(uintptr_t)15);
    aligned[o->a % 32] = (unsigned char)o->b;
    unsigned char *global = (unsigned char *)((uintptr_t)o->bytes | o->c % 16);
    unsigned sum = 0;
    for (const unsigned char *p = own; p < own + sizeof own; p++)
        sum += *p;
    return mix(mix(sum, ++*global), (uintptr_t)aligned % 16);
}

/* clang-format off */
#define CASES(X) \
    X(packed_fields) X(plain_bit_fields) X(unions) X(vector_structs) X(large_values) X(memory_functions) \
    X(const_lengths) X(linked_tables) X(stored_pointers) X(pointers_as_integers)
/* clang-format on */
#include "check/programs/agree.h"

/* ---- parameters of every kind, mostly after one that would leave them misaligned ---- */

typedef struct {
    char bytes[3];
} triple;

typedef struct {
} nothing;

typedef union {
    float number;
    uint32_t bits;
} either;

#define PARAMETERS                                                                                                    \
    bool flag, sy_float4 vector, signed char tiny, double number, triple odd, large big, sy_half half, packet packed, \
        nothing none, kind choice, either both, __int128 huge, unsigned short at

static uint64_t hash_parameters(PARAMETERS)
{
    big.weights[at][1] += 1;
    uint64_t hash = mix(mix(mix(flag, tiny), bits_of(number + vector.y * vector.w + half)), odd.bytes[at]);
    hash = mix(mix(mix(mix(hash, packed.wide), packed.middle), bits_of(packed.number)), choice + both.bits);
    return mix_bytes(mix(mix(hash, big.count + sizeof none), huge >> 70), big.weights, sizeof big.weights);
}

/* Each work-item changes its own copy of `big`. */
SY_KERNEL void parameters(PARAMETERS, uint64_t out[static 2])
{
    big.count += (short)sy_global_id(0);
    out[sy_global_id(0)] =
        hash_parameters(flag, vector, tiny, number, odd, big, half, packed, none, choice, both, huge, at);
}

static void expect_parameters(sy_queue *q)
{
    large big = {{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, "name", 10};
    packet packed = {.middle = -1234, .wide = -(INT64_C(1) << 49), .number = 1e100};
#define ARGUMENTS                                                                                                  \
    true, ((sy_float4){1, 2, 3, 4}), -5, 0.1, ((triple){"xy"}), big, 1.5, packed, (nothing){}, LEAF, (either){-2}, \
        (__int128)5 << 90, 1
    uint64_t got[2] = {0};
    sy_buffer *out = sy_buffer_wrap(got, 2);
    sy_launch(q, parameters, sy_range(2), ARGUMENTS, sy_overwrite(out));
    EXPECT_OK(sy_buffer_destroy(out));
    for (int i = 0; i < 2; i++, big.count++)
        EXPECT(got[i] == hash_parameters(ARGUMENTS), "work-item %d saw other parameters", i);
}

int main(void)
{
    sy_queue *q = need(sy_queue_create(NULL));
    expect_agreement(q);
    expect_parameters(q);
    EXPECT_OK(sy_queue_destroy(q));
    return verdict();
}
