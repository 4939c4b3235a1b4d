/* heat [SIDE [STEPS [OUT.png]]]: a hot spiral fades into an insulated plate. */
#include "example.h"
#include "picture.h"

#include <math.h>

#define RATE 0.2f /* past 0.25 the steps are unstable */

SY_KERNEL void brand(float *heat, int side)
{
    int x = sy_global_id(0), y = sy_global_id(1);
    float east = (x + 0.5f) / side - 0.48f, south = (y + 0.5f) / side - 0.53f, radius = hypotf(east, south);
    heat[y * side + x] = radius < 0.42f && sinf(atan2f(south, east) + 110 * radius * radius) > 0.2f;
}

/* No heat crosses an edge. */
SY_KERNEL void flow(const float *before, float *after, int side)
{
    int x = sy_global_id(0), y = sy_global_id(1), i = y * side + x;
    float here = before[i];
    float gain = 0;
    if (x > 0)
        gain += before[i - 1] - here;
    if (x + 1 < side)
        gain += before[i + 1] - here;
    if (y > 0)
        gain += before[i - side] - here;
    if (y + 1 < side)
        gain += before[i + side] - here;
    after[i] = here + RATE * gain;
}

static uint8_t ramp(float level)
{
    return 255 * fminf(fmaxf(level, 0), 1);
}

SY_KERNEL void glow(const float *heat, pixel *pixels)
{
    size_t i = sy_global_id(0);
    pixels[i] = (pixel){ramp(2.4f * heat[i]), ramp(2.2f * heat[i] - 0.9f), ramp(4 * heat[i] - 3.2f), 255};
}

/* The plate is a sum of cosine waves, and theory says how fast each fades. Wave (0, 0) is the mean heat. */
static const int waves[][2] = {{0, 0}, {3, 2}, {1, 9}};
enum { WAVES = sizeof waves / sizeof *waves };

static double strength(sy_buffer *plate, int side, const int wave[2])
{
    const float *heat = sy_host_acquire(sy_read(plate));
    double sum = 0;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            sum += heat[y * side + x] * cos(M_PI * wave[0] * (x + 0.5) / side) * cos(M_PI * wave[1] * (y + 0.5) / side);
    sy_host_release(heat);
    return sum / side / side;
}

static double fading(int side, int steps, const int wave[2])
{
    return pow(1 - 2 * RATE * (2 - cos(M_PI * wave[0] / side) - cos(M_PI * wave[1] / side)), steps);
}

int main(int argc, char **argv)
{
    int side = number_argument(argc, argv, 1, "side", 768, 16384);
    int steps = number_argument(argc, argv, 2, "number of steps", 500, 1000000);
    size_t cells = (size_t)side * side;

    sy_queue *q = open_queue(NULL);
    sy_buffer *plates[2] = {sy_buffer_new(float, cells), sy_buffer_new(float, cells)};
    sy_launch(q, brand, sy_range(side, side), sy_overwrite(plates[0]), side);
    double expected[WAVES];
    for (int i = 0; i < WAVES; i++)
        expected[i] = strength(plates[0], side, waves[i]) * fading(side, steps, waves[i]);

    /* The plates stay on the device throughout. */
    for (int step = 0; step < steps; step++)
        sy_launch(q, flow, sy_range(side, side), sy_read(plates[step % 2]), sy_overwrite(plates[1 - step % 2]), side);
    sy_buffer *last = plates[steps % 2];

    picture image = picture_new(side, side);
    sy_buffer *pixels = sy_buffer_wrap(image.pixels, cells);
    sy_launch(q, glow, sy_range(cells), sy_read(last), sy_overwrite(pixels));
    sy_buffer_destroy(pixels);
    picture_write(image, argc > 3 ? argv[3] : "heat.png");
    free(image.pixels);

    bool is_right = true;
    for (int i = 0; i < WAVES; i++) {
        double found = strength(last, side, waves[i]);
        printf("wave (%d, %d): %10.7f, in theory %10.7f\n", waves[i][0], waves[i][1], found, expected[i]);
        is_right &= fabs(found - expected[i]) < 1e-6 + 1e-9 * steps;
    }
    sy_buffer_destroy(plates[0]);
    sy_buffer_destroy(plates[1]);
    sy_queue_destroy(q);
    return verdict(is_right);
}
