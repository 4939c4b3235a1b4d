/* png_kinds FILE: writes FILE in each colour type, depth and interlacing that PNG has, and reads it back with the
   examples' reader. The last, which stays, is an odd size and has every degree of transparency. */
#include "examples/picture.h"

#include <err.h>
#include <png.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 37, HEIGHT = 21 };

typedef struct kind {
    int type, depth;
    bool is_interlaced;
} kind;

static unsigned sample(kind k, int x, int y, int channel)
{
    return (x * 7919u + y * 30011u + channel * 12347u) % (1u << k.depth);
}

static uint8_t as_byte(kind k, unsigned value)
{
    unsigned most = (1u << k.depth) - 1;
    return (value * 255 + most / 2) / most;
}

static pixel palette_entry(unsigned index)
{
    return (pixel){index, 255 - index, index * 7, 255 - index * 3};
}

static pixel expected_pixel(kind k, int x, int y)
{
    if (k.type == PNG_COLOR_TYPE_PALETTE)
        return palette_entry(sample(k, x, y, 0));
    int step = k.type & PNG_COLOR_MASK_COLOR ? 1 : 0;
    return (pixel){as_byte(k, sample(k, x, y, 0)), as_byte(k, sample(k, x, y, step)),
                   as_byte(k, sample(k, x, y, 2 * step)),
                   k.type & PNG_COLOR_MASK_ALPHA ? as_byte(k, sample(k, x, y, 2 * step + 1)) : 255};
}

static void set_palette(png_structp png, png_infop info, int count)
{
    png_color colours[256];
    png_byte alphas[256];
    for (int i = 0; i < count; i++) {
        pixel entry = palette_entry(i);
        colours[i] = (png_color){entry.red, entry.green, entry.blue};
        alphas[i] = entry.alpha;
    }
    png_set_PLTE(png, info, colours, count);
    png_set_tRNS(png, info, alphas, count, NULL);
}

static void write_kind(kind k, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        err(1, "%s", path);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, k.depth, k.type, k.is_interlaced, 0, 0);
    if (k.type == PNG_COLOR_TYPE_PALETTE)
        set_palette(png, info, 1 << k.depth);

    png_byte bytes[HEIGHT][WIDTH * 8], *rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        png_byte *next = rows[y] = bytes[y];
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < png_get_channels(png, info); channel++) {
                if (k.depth == 16)
                    *next++ = sample(k, x, y, channel) >> 8;
                *next++ = sample(k, x, y, channel);
            }
    }
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static void round_trip(kind k, const char *path)
{
    write_kind(k, path);
    picture image = picture_read(path);
    if (image.width != WIDTH || image.height != HEIGHT)
        errx(1, "type %d, depth %d: the size is %d x %d", k.type, k.depth, image.width, image.height);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        pixel expected = expected_pixel(k, i % WIDTH, i / WIDTH);
        if (memcmp(&image.pixels[i], &expected, sizeof expected) != 0)
            errx(1, "type %d, depth %d, interlaced %d: pixel %d is wrong", k.type, k.depth, k.is_interlaced, i);
    }
    free(image.pixels);
}

int main(int argc, char **argv)
{
    static const struct {
        int type, least_depth, most_depth;
    } types[] = {{PNG_COLOR_TYPE_GRAY, 1, 16},
                 {PNG_COLOR_TYPE_PALETTE, 1, 8},
                 {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 16},
                 {PNG_COLOR_TYPE_RGB, 8, 16},
                 {PNG_COLOR_TYPE_RGB_ALPHA, 8, 16}};
    if (argc != 2)
        errx(2, "usage: png_kinds FILE");
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        for (int depth = types[i].least_depth; depth <= types[i].most_depth; depth *= 2) {
            round_trip((kind){types[i].type, depth, false}, argv[1]);
            round_trip((kind){types[i].type, depth, true}, argv[1]);
        }
    return 0;
}
