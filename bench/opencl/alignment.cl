#include "bench/fields.h"

kernel void run(global const unsigned char *reads, global const unsigned char *pattern, global int *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = edit_distance(reads + i * READ_LENGTH, pattern);
}
