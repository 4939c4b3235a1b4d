/* nbody [STARS [STEPS]]: two galaxies pass each other, with every star pulling on every other. */
#include "example.h"

#include <math.h>

#define STEP 0.02f
#define SOFTENING 0.02f /* added to the squares of distances, which tames close encounters */
enum { GROUP = 128, COLUMNS = 78, ROWS = 22 };

/* A star's w is its mass. A field's x, y and z are the acceleration, and its w the potential. */
static void add_pull(sy_float4 *field, sy_float4 at, sy_float4 star)
{
    float x = star.x - at.x, y = star.y - at.y, z = star.z - at.z;
    float nearness = sy_rsqrt(x * x + y * y + z * z + SOFTENING), pull = star.w * nearness * nearness * nearness;
    *field = (sy_float4){field->x + pull * x, field->y + pull * y, field->z + pull * z, field->w - star.w * nearness};
}

/* A group fetches the stars together, a tile at a time. Places past the end hold stars with no mass. */
SY_KERNEL void gravity(const sy_float4 *stars, sy_float4 *fields, int count)
{
    SY_LOCAL sy_float4 tile[GROUP];
    int i = sy_global_id(0), me = sy_local_id(0);
    sy_float4 at = i < count ? stars[i] : (sy_float4){0};
    sy_float4 field = {0};
    for (int first = 0; first < count; first += GROUP) {
        tile[me] = first + me < count ? stars[first + me] : (sy_float4){0};
        sy_barrier();
        for (int j = 0; j < GROUP; j++)
            add_pull(&field, at, tile[j]);
        sy_barrier();
    }
    if (i < count)
        fields[i] = field;
}

/* Moves stars by their velocities, or velocities by their fields. */
SY_KERNEL void advance(sy_float4 *values, const sy_float4 *rates, float time)
{
    size_t i = sy_global_id(0);
    values[i].x += time * rates[i].x;
    values[i].y += time * rates[i].y;
    values[i].z += time * rates[i].z;
}

typedef struct universe {
    int count;
    sy_buffer *stars, *velocities, *fields;
} universe;

static universe two_galaxies(int count)
{
    universe u = {count, sy_buffer_new(sy_float4, count), sy_buffer_new(sy_float4, count),
                  sy_buffer_new(sy_float4, count)};
    sy_float4 *stars = sy_host_acquire(sy_overwrite(u.stars)),
              *velocities = sy_host_acquire(sy_overwrite(u.velocities));
    uint64_t seed = 1;
    for (int i = 0; i < count; i++) {
        float side = i % 2 ? 1 : -1, radius = 0.8f * next_random(&seed), turn = 2 * M_PI * next_random(&seed);
        float x = radius * cosf(turn), y = radius * sinf(turn), spin = 0.8f / sqrtf(radius * radius + 2 * SOFTENING);
        stars[i] = (sy_float4){x + 1.3f * side, y + 0.55f * side, 0.1f * next_random(&seed), 1.0f / count};
        velocities[i] = (sy_float4){-spin * y - 0.55f * side, spin * x, 0, 0};
    }
    sy_host_release(stars);
    sy_host_release(velocities);
    return u;
}

static void update_fields(sy_queue *q, universe u)
{
    sy_grid grid = sy_nd_range(sy_range(sy_round_up(u.count, GROUP)), sy_range(GROUP));
    sy_launch(q, gravity, grid, sy_read(u.stars), sy_overwrite(u.fields), u.count);
}

static void leapfrog(sy_queue *q, universe u)
{
    sy_launch(q, advance, sy_range(u.count), sy_read_write(u.velocities), sy_read(u.fields), STEP / 2);
    sy_launch(q, advance, sy_range(u.count), sy_read_write(u.stars), sy_read(u.velocities), STEP);
    update_fields(q, u);
    sy_launch(q, advance, sy_range(u.count), sy_read_write(u.velocities), sy_read(u.fields), STEP / 2);
}

static double energy(universe u)
{
    const sy_float4 *v = sy_host_acquire(sy_read(u.velocities)), *fields = sy_host_acquire(sy_read(u.fields));
    double sum = 0;
    for (int i = 0; i < u.count; i++)
        sum += v[i].x * v[i].x + v[i].y * v[i].y + v[i].z * v[i].z + fields[i].w;
    sy_host_release(v);
    sy_host_release(fields);
    return sum / 2 / u.count;
}

static bool host_finds_same_field(universe u, int i)
{
    const sy_float4 *stars = sy_host_acquire(sy_read(u.stars)), *found = sy_host_acquire(sy_read(u.fields, i, 1));
    sy_float4 field = {0};
    for (int j = 0; j < u.count; j++)
        add_pull(&field, stars[i], stars[j]);
    float error = fabsf(field.x - found->x) + fabsf(field.y - found->y) + fabsf(field.z - found->z);
    sy_host_release(stars);
    sy_host_release(found);
    return error < 1e-3f;
}

static void draw(universe u)
{
    static const char shades[] = " .:+*#@";
    float crowds[ROWS][COLUMNS] = {0};
    const sy_float4 *stars = sy_host_acquire(sy_read(u.stars));
    for (int i = 0; i < u.count; i++) {
        float column = COLUMNS / 2.0f + 15 * stars[i].x, row = ROWS / 2.0f - 7 * stars[i].y;
        if (column >= 0 && column < COLUMNS && row >= 0 && row < ROWS)
            crowds[(int)row][(int)column] += 4096.0f / u.count;
    }
    sy_host_release(stars);
    for (int row = 0; row < ROWS; row++, putchar('\n'))
        for (int column = 0; column < COLUMNS; column++)
            putchar(shades[(int)fminf(log2f(1 + crowds[row][column]), sizeof shades - 2)]);
}

int main(int argc, char **argv)
{
    int count = number_argument(argc, argv, 1, "number of stars", 4096, 1 << 20);
    int steps = number_argument(argc, argv, 2, "number of steps", 150, 1000000);
    sy_queue *q = open_queue(NULL);
    universe u = two_galaxies(count);
    update_fields(q, u);
    double first_energy = energy(u), start = seconds_now();

    for (int step = 0; step < steps; step++)
        leapfrog(q, u);
    sy_queue_wait(q);

    double seconds = seconds_now() - start, last_energy = energy(u);
    draw(u);
    printf("%d stars, %d steps: %.1f billion pulls a second; the energy went from %.5f to %.5f\n", count, steps,
           1e-9 * count * count * steps / seconds, first_energy, last_energy);
    bool is_right = fabs(last_energy - first_energy) < 5e-3 && host_finds_same_field(u, count - 1);
    sy_buffer_destroy(u.stars);
    sy_buffer_destroy(u.velocities);
    sy_buffer_destroy(u.fields);
    sy_queue_destroy(q);
    return verdict(is_right);
}
