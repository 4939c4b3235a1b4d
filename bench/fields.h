/* One work-item's part in the kernels from other fields, which is the same text in C, CUDA and OpenCL C. */
#ifndef BENCH_FIELDS_H
#define BENCH_FIELDS_H

#include "bench/formulas.h"

typedef struct {
    float x, y, z, vx, vy, vz, mass;
} particle;

/* Gravity, drag, and a floor to bounce on. */
FORMULA particle move_particle(particle p)
{
    const float dt = 0.01F;
    if (p.y < 0 && p.vy < 0)
        p.vy *= -0.8F;
    float drag = 0.1F * FLOAT_MATH(sqrt)(p.vx * p.vx + p.vy * p.vy + p.vz * p.vz) / (2 + p.mass);
    p.vx -= drag * p.vx * dt;
    p.vy -= (drag * p.vy + 9.81F) * dt;
    p.vz -= drag * p.vz * dt;
    p.x += p.vx * dt;
    p.y += p.vy * dt;
    p.z += p.vz * dt;
    return p;
}

TABLE unsigned sha256_start[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                  0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
TABLE unsigned sha256_rounds[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

FORMULA unsigned rotate_right(unsigned x, int n)
{
    return x >> n | x << (32 - n);
}

/* The first word of SHA-256's state after one block, of which the nonce is the first word. */
FORMULA unsigned sha256_of(GLOBAL const unsigned *block, unsigned nonce)
{
    unsigned w[64];
    w[0] = nonce;
    for (int t = 1; t < 16; t++)
        w[t] = block[t];
    for (int t = 16; t < 64; t++) {
        unsigned s0 = rotate_right(w[t - 15], 7) ^ rotate_right(w[t - 15], 18) ^ w[t - 15] >> 3;
        unsigned s1 = rotate_right(w[t - 2], 17) ^ rotate_right(w[t - 2], 19) ^ w[t - 2] >> 10;
        w[t] = w[t - 16] + s0 + w[t - 7] + s1;
    }
    unsigned a = sha256_start[0], b = sha256_start[1], c = sha256_start[2], d = sha256_start[3];
    unsigned e = sha256_start[4], f = sha256_start[5], g = sha256_start[6], h = sha256_start[7];
    for (int t = 0; t < 64; t++) {
        unsigned s1 = rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25);
        unsigned s0 = rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22);
        unsigned first = h + s1 + ((e & f) ^ (~e & g)) + sha256_rounds[t] + w[t];
        unsigned second = s0 + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    return a + sha256_start[0];
}

FORMULA int clamp_to(int x, int low, int high)
{
    return x < low ? low : x > high ? high : x;
}

/* The weights are in 256ths, and the image's edge repeats. */
FORMULA unsigned char convolve_at(GLOBAL const unsigned char *image, GLOBAL const int *weights, int x, int y, int n)
{
    int sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int pixel = image[clamp_to(y + dy, 0, n - 1) * n + clamp_to(x + dx, 0, n - 1)];
            sum += pixel * weights[(dy + RADIUS) * (2 * RADIUS + 1) + dx + RADIUS];
        }
    return (unsigned char)clamp_to(sum >> 8, 0, 255);
}

FORMULA int nearest_centre(GLOBAL const float *points, GLOBAL const float *centres, int i)
{
    int nearest = 0;
    float least = INFINITY;
    for (int k = 0; k < CLUSTERS; k++) {
        float distance = 0;
        for (int f = 0; f < FEATURES; f++) {
            float d = points[i * FEATURES + f] - centres[k * FEATURES + f];
            distance += d * d;
        }
        if (distance < least) {
            least = distance;
            nearest = k;
        }
    }
    return nearest;
}

/* Above 0 and below 1. */
FORMULA double next_uniform(unsigned long *state)
{
    *state = *state * 6364136223846793005UL + 1442695040888963407UL;
    return ((unsigned)(*state >> 32) + 0.5) / 4294967296.0;
}

/* What an Asian call pays on one path of a year, with normal steps by Box and Muller. */
FORMULA double asian_payoff(unsigned long seed)
{
    const double dt = 1.0 / PATH_STEPS, volatility = 0.3, drift = (0.02 - volatility * volatility / 2) * dt;
    double price = 100, total = 0;
    for (int step = 0; step < PATH_STEPS; step++) {
        double radius = sqrt(-2 * log(next_uniform(&seed)));
        double normal = radius * cos(6.283185307179586 * next_uniform(&seed));
        price *= exp(drift + volatility * sqrt(dt) * normal);
        total += price;
    }
    return fmax(total / PATH_STEPS - 90, 0.0);
}

FORMULA int least_of(int a, int b)
{
    return a < b ? a : b;
}

/* Levenshtein's, a row at a time. */
FORMULA int edit_distance(GLOBAL const unsigned char *read, GLOBAL const unsigned char *pattern)
{
    int row[READ_LENGTH + 1];
    for (int j = 0; j <= READ_LENGTH; j++)
        row[j] = j;
    for (int i = 1; i <= READ_LENGTH; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= READ_LENGTH; j++) {
            int replaced = diagonal + (read[i - 1] != pattern[j - 1]);
            diagonal = row[j];
            row[j] = least_of(replaced, least_of(row[j], row[j - 1]) + 1);
        }
    }
    return row[READ_LENGTH];
}

#endif
