/* filter IN.png OUT.png: a Gaussian blur. All its arithmetic is in integers, so every device gives the same bytes. */
#include "example.h"
#include "picture.h"

#include <string.h>

enum { RADIUS = 4, TAPS = 2 * RADIUS + 1, TILE = 16, PADDED = TILE + 2 * RADIUS };

static const uint32_t weights[TAPS] = {1, 8, 28, 56, 70, 56, 28, 8, 1};
enum { TOTAL_WEIGHT = 256 * 256 };

/* A weighted sum of pixels. Colours count by their alpha, so that what is invisible does not bleed. */
typedef struct blend {
    uint32_t red, green, blue, alpha;
} blend;

static blend blend_of(pixel p)
{
    return (blend){p.red * p.alpha, p.green * p.alpha, p.blue * p.alpha, p.alpha};
}

static void add(blend *sum, uint32_t weight, blend term)
{
    sum->red += weight * term.red;
    sum->green += weight * term.green;
    sum->blue += weight * term.blue;
    sum->alpha += weight * term.alpha;
}

static pixel pixel_of(blend sum)
{
    uint32_t whole = sum.alpha ? sum.alpha : 1, half = whole / 2;
    return (pixel){(sum.red + half) / whole, (sum.green + half) / whole, (sum.blue + half) / whole,
                   (sum.alpha + TOTAL_WEIGHT / 2) / TOTAL_WEIGHT};
}

/* The edges go on for ever. */
static pixel nearest(const pixel *pixels, int width, int height, int x, int y)
{
    x = x < 0 ? 0 : x < width ? x : width - 1;
    y = y < 0 ? 0 : y < height ? y : height - 1;
    return pixels[(size_t)y * width + x];
}

/* A group reads its tile and a border once, then blurs along the rows, then down the columns. */
SY_KERNEL void blur(const pixel *in, pixel *out, int width, int height)
{
    SY_LOCAL pixel tile[PADDED][PADDED];
    SY_LOCAL blend rows[PADDED][TILE];
    int x = sy_local_id(0), left = sy_group_id(0) * TILE;
    int y = sy_local_id(1), top = sy_group_id(1) * TILE;

    for (int row = y; row < PADDED; row += TILE)
        for (int column = x; column < PADDED; column += TILE)
            tile[row][column] = nearest(in, width, height, left + column - RADIUS, top + row - RADIUS);
    sy_barrier();

    for (int row = y; row < PADDED; row += TILE) {
        blend along = {0};
        for (int i = 0; i < TAPS; i++)
            add(&along, weights[i], blend_of(tile[row][x + i]));
        rows[row][x] = along;
    }
    sy_barrier();

    blend down = {0};
    for (int i = 0; i < TAPS; i++)
        add(&down, weights[i], rows[y + i][x]);
    if (left + x < width && top + y < height)
        out[(size_t)(top + y) * width + left + x] = pixel_of(down);
}

static bool is_blurred(picture in, picture out)
{
    for (int y = 0; y < in.height; y++)
        for (int x = 0; x < in.width; x++) {
            blend sum = {0};
            for (int j = 0; j < TAPS; j++)
                for (int i = 0; i < TAPS; i++)
                    add(&sum, weights[j] * weights[i],
                        blend_of(nearest(in.pixels, in.width, in.height, x + i - RADIUS, y + j - RADIUS)));
            pixel expected = pixel_of(sum);
            if (memcmp(&expected, &out.pixels[(size_t)y * in.width + x], sizeof expected) != 0)
                return false;
        }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: filter IN.png OUT.png");
    picture in = picture_read(argv[1]), out = picture_new(in.width, in.height);
    size_t count = (size_t)in.width * in.height;

    sy_queue *q = open_queue(NULL);
    sy_buffer *sharp = sy_buffer_wrap(in.pixels, count), *soft = sy_buffer_wrap(out.pixels, count);
    sy_grid tiles =
        sy_nd_range(sy_range(sy_round_up(in.width, TILE), sy_round_up(in.height, TILE)), sy_range(TILE, TILE));
    sy_launch(q, blur, tiles, sy_read(sharp), sy_overwrite(soft), in.width, in.height);
    sy_buffer_destroy(sharp);
    sy_buffer_destroy(soft);
    sy_queue_destroy(q);

    bool is_right = is_blurred(in, out);
    if (is_right)
        picture_write(out, argv[2]);
    free(in.pixels);
    free(out.pixels);
    return verdict(is_right);
}
