/* two_devices [SIDE [GENERATIONS [SECOND_DEVICE]]]: Conway's Life, with the top of the board on the usual device and
   the bottom on another. Nothing here copies or waits: the accessors name the rows that each half needs, so only the
   two rows at the seam travel. */
#include "example.h"

#include <string.h>

/* Rows wrap round. The board has a row of dead cells above it and another below. */
static uint8_t fate(const uint8_t *row_above, int side, int x)
{
    int left = x > 0 ? x - 1 : side - 1, right = x + 1 < side ? x + 1 : 0;
    int crowd = 0;
    for (int y = 0; y < 3; y++)
        crowd += row_above[y * side + left] + row_above[y * side + x] + row_above[y * side + right];
    return crowd == 3 || (crowd == 4 && row_above[side + x]);
}

/* `before` starts one row higher than `after`, and ends one lower. */
SY_KERNEL void live(const uint8_t *before, uint8_t *after, int side)
{
    size_t x = sy_global_id(0), y = sy_global_id(1);
    after[y * side + x] = fate(&before[y * side], side, x);
}

static void live_rows(sy_queue *q, sy_buffer *before, sy_buffer *after, size_t side, size_t first, size_t rows)
{
    sy_launch(q, live, sy_range(side, rows), sy_read(before, first * side, (rows + 2) * side),
              sy_overwrite(after, (first + 1) * side, rows * side), side);
}

int main(int argc, char **argv)
{
    size_t side = number_argument(argc, argv, 1, "side", 1000, 16384), cells = (side + 2) * side, seam = side / 2;
    int generations = number_argument(argc, argv, 2, "number of generations", 100, 1000000);
    uint8_t *found = allocate(4, cells), *expected = found + 2 * cells; /* two boards each */
    uint64_t seed = 1;
    for (size_t i = side; i < cells - side; i++)
        found[i] = expected[i] = next_random(&seed) < 0.35f;

    sy_queue *top = open_queue(NULL);
    sy_queue *bottom = open_queue(argc > 3 ? argv[3] : strcmp(sy_queue_device(top)->id, "cpu") ? "cpu" : "interp");
    sy_buffer *boards[2] = {sy_buffer_wrap(found, cells), sy_buffer_wrap(found + cells, cells)};
    for (int i = 0; i < generations; i++) {
        live_rows(top, boards[i % 2], boards[1 - i % 2], side, 0, seam);
        live_rows(bottom, boards[i % 2], boards[1 - i % 2], side, seam, side - seam);
    }
    sy_buffer_destroy(boards[0]);
    sy_buffer_destroy(boards[1]);
    sy_queue_destroy(top);
    sy_queue_destroy(bottom);

    size_t alive = 0;
    for (int i = 0; i < generations; i++) {
        uint8_t *before = expected + i % 2 * cells, *after = expected + (1 - i % 2) * cells + side;
        alive = 0;
        for (size_t y = 0; y < side; y++)
            for (size_t x = 0; x < side; x++)
                alive += after[y * side + x] = fate(&before[y * side], side, x);
    }
    printf("%zu cells are alive after %d generations\n", alive, generations);
    bool is_right = memcmp(found, expected, 2 * cells) == 0;
    free(found);
    return verdict(is_right);
}
