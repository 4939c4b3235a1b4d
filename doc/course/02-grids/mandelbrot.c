#include <scythe.h>
#include <stdio.h>

enum { WIDTH = 70, HEIGHT = 17 };

/* In 4096ths, so that every device draws the same picture. */
static int steps_to_escape(int real, int imaginary)
{
    int steps = 0;
    for (int x = 0, y = 0; steps < 27 && x * x + y * y < 4 * 4096 * 4096; steps++) {
        int next_x = (x * x - y * y) / 4096 + real;
        y = 2 * x * y / 4096 + imaginary;
        x = next_x;
    }
    return steps;
}

SY_KERNEL void draw(char *picture)
{
    int x = sy_global_id(0), y = sy_global_id(1);
#ifndef CARELESS
    if (x >= WIDTH || y >= HEIGHT)
        return;
#endif
    picture[y * WIDTH + x] = "...::-=+*#"[steps_to_escape(170 * (x - 50), 520 * (y - 8)) / 3];
}

int main(void)
{
    static char picture[HEIGHT * WIDTH];
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *pixels = sy_buffer_wrap(picture, HEIGHT * WIDTH);

    sy_grid grid = sy_nd_range(sy_range(sy_round_up(WIDTH, 16), sy_round_up(HEIGHT, 4)), sy_range(16, 4));
    sy_status status = sy_wait(sy_launch(q, draw, grid, sy_overwrite(pixels)));

    sy_buffer_destroy(pixels);
    sy_queue_destroy(q);
    for (int y = 0; status == SY_OK && y < HEIGHT; y++)
        printf("%.*s\n", WIDTH, &picture[y * WIDTH]);
    return status != SY_OK;
}
