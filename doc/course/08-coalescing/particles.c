#include <scythe.h>
#include <stdio.h>

enum { COUNT = 1024 };

typedef struct particle {
    float x, y, z, mass, speed_x, speed_y, speed_z, charge;
} particle;

SY_KERNEL void from_structs(const particle *particles, float *weights)
{
    size_t i = sy_global_id(0);
    weights[i] = 9.75f * particles[i].mass;
}

SY_KERNEL void from_array(const float *masses, float *weights)
{
    size_t i = sy_global_id(0);
    weights[i] = 9.75f * masses[i];
}

int main(void)
{
    static particle particles[COUNT];
    static float masses[COUNT], weights[2 * COUNT];
    for (int i = 0; i < COUNT; i++)
        particles[i].mass = masses[i] = i;
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *structs = sy_buffer_wrap(particles, COUNT), *array = sy_buffer_wrap(masses, COUNT);
    sy_buffer *out = sy_buffer_wrap(weights, 2 * COUNT);

    sy_launch(q, from_structs, sy_range(COUNT), sy_read(structs), sy_overwrite(out, 0, COUNT));
    sy_launch(q, from_array, sy_range(COUNT), sy_read(array), sy_overwrite(out, COUNT, COUNT));

    sy_buffer_destroy(structs);
    sy_buffer_destroy(array);
    sy_buffer_destroy(out);
    printf("%g %g\n", weights[100], weights[COUNT + 100]);
    return sy_queue_destroy(q) != SY_OK;
}
