/* path_tracer [WIDTH [SAMPLES [OUT.png]]]: matte, mirror and glass balls under an evening sky. The tracer is ordinary
   C with no annotation, so the host checks the device by calling the very same functions. */
#include "example.h"
#include "picture.h"

#include <math.h>

typedef struct vector {
    float x, y, z;
} vector;

typedef struct ball {
    vector centre;
    float radius;
    vector colour;
    enum { MATTE, MIRROR, GLASS, CHEQUERED } surface;
} ball;

static const ball scene[] = {
    {{0, -101, 5}, 100, {0.75f, 0.75f, 0.75f}, CHEQUERED},
    {{-2.1f, -0.03f, 6}, 1, {0.8f, 0.15f, 0.1f}, MATTE},
    {{0, 0, 5}, 1, {0.97f, 1, 0.98f}, GLASS},
    {{2.1f, -0.03f, 6}, 1, {0.95f, 0.75f, 0.4f}, MIRROR},
    {{-1.05f, -0.67f, 3.6f}, 0.35f, {0.1f, 0.3f, 0.8f}, MATTE},
    {{1.2f, -0.72f, 3.5f}, 0.3f, {0.9f, 0.9f, 0.9f}, MIRROR},
};
enum { BALLS = sizeof scene / sizeof *scene, MOST_BOUNCES = 8 };

/* a + k b */
static vector plus(vector a, float k, vector b)
{
    return (vector){a.x + k * b.x, a.y + k * b.y, a.z + k * b.z};
}

static vector times(vector a, vector b)
{
    return (vector){a.x * b.x, a.y * b.y, a.z * b.z};
}

static float dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector unit(vector a)
{
    return plus((vector){0}, sy_rsqrt(dot(a, a)), a);
}

static const ball *first_hit(vector from, vector way, float *distance)
{
    const ball *hit = NULL;
    *distance = INFINITY;
    for (int i = 0; i < BALLS; i++) {
        vector to_centre = plus(scene[i].centre, -1, from);
        float middle = dot(to_centre, way);
        float square = middle * middle - dot(to_centre, to_centre) + scene[i].radius * scene[i].radius;
        if (square < 0)
            continue;
        float entry = middle - sqrtf(square), reach = entry > 2e-3f ? entry : middle + sqrtf(square);
        if (reach > 2e-3f && reach < *distance) {
            *distance = reach;
            hit = &scene[i];
        }
    }
    return hit;
}

static vector sky(vector way)
{
    if (dot(way, (vector){-0.6f, 0.64f, -0.48f}) > 0.86f)
        return (vector){4.4f, 3.8f, 2.9f};
    return plus((vector){0.85f, 0.6f, 0.5f}, sqrtf(fmaxf(way.y, 0)), (vector){-0.8f, -0.45f, 0});
}

static vector scatter(const ball *hit, vector way, vector normal, uint64_t *seed)
{
    float cosine = dot(way, normal);
    if (hit->surface == MATTE || hit->surface == CHEQUERED) {
        float z = 2 * next_random(seed) - 1, ring = sqrtf(1 - z * z), turn = 2 * (float)M_PI * next_random(seed);
        return unit(plus(normal, 0.999f, (vector){ring * cosf(turn), ring * sinf(turn), z}));
    }
    if (hit->surface == GLASS) {
        float ratio = cosine < 0 ? 1 / 1.5f : 1.5f, square = 1 - ratio * ratio * (1 - cosine * cosine);
        float reflected_share = 0.04f + 0.96f * powf(1 - fabsf(cosine), 5);
        if (square > 0 && next_random(seed) > reflected_share)
            return unit(plus(way, copysignf(sqrtf(square), cosine) / ratio - cosine, normal));
    }
    return unit(plus(way, -2 * cosine, normal));
}

static vector light_along(vector from, vector way, uint64_t *seed)
{
    vector tint = {1, 1, 1};
    for (int bounce = 0; bounce < MOST_BOUNCES; bounce++) {
        float distance;
        const ball *hit = first_hit(from, way, &distance);
        if (!hit)
            return times(tint, sky(way));
        from = plus(from, distance, way);
        bool is_dark = hit->surface == CHEQUERED && (int)(floorf(from.x) + floorf(from.z)) % 2;
        tint = times(tint, is_dark ? (vector){0.25f, 0.25f, 0.28f} : hit->colour);
        way = scatter(hit, way, unit(plus(from, -1, hit->centre)), seed);
    }
    return (vector){0};
}

static uint8_t expose(float light)
{
    return 255.5f * sqrtf(fminf(light, 1));
}

static pixel shade(int x, int y, int width, int height, int samples)
{
    uint64_t place = (uint64_t)y * width + x, seed = place * place * 0x9e3779b97f4a7c15 + place;
    vector light = {0};
    for (int i = 0; i < samples; i++) {
        float right = x + next_random(&seed) - width / 2.0f, up = height / 2.0f - y - next_random(&seed);
        vector way = unit((vector){right / width, up / width - 0.14f, 1});
        light = plus(light, 1.0f / samples, light_along((vector){0, 0.8f, -1}, way, &seed));
    }
    return (pixel){expose(light.x), expose(light.y), expose(light.z), 255};
}

SY_KERNEL void render(pixel *pixels, int samples)
{
    int x = sy_global_id(0), y = sy_global_id(1), width = sy_global_size(0), height = sy_global_size(1);
    pixels[y * width + x] = shade(x, y, width, height, samples);
}

/* A last bit that differs can send a path another way, so a few pixels may differ. */
static bool agrees_with_host(picture image, int samples)
{
    int tried = 0, different = 0;
    for (int i = 0, count = image.width * image.height; i < count; i += count / 1000 + 1, tried++) {
        pixel found = image.pixels[i];
        pixel expected = shade(i % image.width, i / image.width, image.width, image.height, samples);
        different +=
            abs(found.red - expected.red) + abs(found.green - expected.green) + abs(found.blue - expected.blue) > 12;
    }
    printf("%d of %d pixels differ from the host's\n", different, tried);
    return different <= tried / 20;
}

int main(int argc, char **argv)
{
    int width = number_argument(argc, argv, 1, "width", 640, 16384), height = (width * 9 + 15) / 16;
    int samples = number_argument(argc, argv, 2, "number of samples", 128, 1000000);
    picture image = picture_new(width, height);

    sy_queue *q = open_queue(NULL);
    sy_queue_set_timing(q, true);
    sy_buffer *pixels = sy_buffer_wrap(image.pixels, width * height);
    sy_event done = sy_launch(q, render, sy_range(width, height), sy_overwrite(pixels), samples);
    printf("%.1f million paths a second\n", 1e-6 * width * height * samples / sy_event_seconds(done));
    sy_buffer_destroy(pixels);
    sy_queue_destroy(q);

    picture_write(image, argc > 3 ? argv[3] : "path_tracer.png");
    bool is_right = agrees_with_host(image, samples);
    free(image.pixels);
    return verdict(is_right);
}
