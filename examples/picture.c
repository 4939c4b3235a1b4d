#include "picture.h"

#include <err.h>
#include <png.h>
#include <stdlib.h>

picture picture_new(int width, int height)
{
    picture image = {width, height, calloc((size_t)width * height, sizeof(pixel))};
    if (!image.pixels)
        errx(1, "no memory for a picture of %d x %d", width, height);
    return image;
}

static void refuse(png_structp png, const char *reason)
{
    const char *path = png_get_error_ptr(png);
    FILE *file = png_get_io_ptr(png);
    if (file && ferror(file))
        err(1, "%s", path);
    errx(1, "%s: not a valid PNG picture: %s", path, file && feof(file) ? "the file ends too soon" : reason);
}

picture picture_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        err(1, "%s", path);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, refuse, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        errx(1, "cannot start libpng");
    png_init_io(png, file);
    png_read_info(png, info);

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    picture image = picture_new(png_get_image_width(png, info), png_get_image_height(png, info));
    while (passes--)
        for (size_t y = 0; y < (size_t)image.height; y++)
            png_read_row(png, (png_bytep)&image.pixels[y * image.width], NULL);
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return image;
}

void picture_write(picture image, const char *path)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = image.width, .height = image.height, .format = PNG_FORMAT_RGBA};
    FILE *file = fopen(path, "wb");
    if (!file)
        err(1, "%s", path);
    if (!png_image_write_to_stdio(&png, file, 0, image.pixels, 0, NULL) && !ferror(file))
        errx(1, "%s: %s", path, png.message);
    if (ferror(file) || fclose(file))
        err(1, "%s", path);
    printf("wrote %s, %d x %d\n", path, image.width, image.height);
}
