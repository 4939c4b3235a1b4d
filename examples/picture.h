/* Pictures in PNG files. A failure ends the program with a message. */
#ifndef EXAMPLES_PICTURE_H
#define EXAMPLES_PICTURE_H

#include <stdint.h>

typedef struct pixel {
    _Alignas(4) uint8_t red;
    uint8_t green, blue, alpha;
} pixel;

typedef struct picture {
    int width, height;
    pixel *pixels; /* row after row from the top; the caller frees them */
} picture;

picture picture_new(int width, int height);
/* Takes any colour type and depth. */
picture picture_read(const char *path);
void picture_write(picture image, const char *path);

#endif
