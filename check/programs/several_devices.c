/* The device list and selectors; then one buffer passes between queues on cpu, interp and the default device,
   whole and split in three, with no wait. The steps do not commute, so any reordering shows. */
#include "check/programs/expect.h"

enum { N = 1013, QUEUES = 3 };

SY_KERNEL void step(uint32_t salt, uint32_t *data)
{
    size_t i = sy_global_id(0);
    data[i] = data[i] * 31 + salt;
}

SY_KERNEL void mirror(const uint32_t *from, uint32_t *to)
{
    size_t i = sy_global_id(0);
    to[i] = from[sy_global_size(0) - 1 - i];
}

static void list_devices(void)
{
    size_t count = sy_device_count(), cpus = 0;
    EXPECT(sy_device_at(count) == NULL, "a device past the end");
    for (size_t i = 0; i < count; i++) {
        const sy_device *d = sy_device_at(i);
        EXPECT(d->id[0] && d->name[0] && d->compute_units > 0 && d->max_group_size > 0, "device %zu is blank", i);
        cpus += !d->is_gpu;
    }
    EXPECT(cpus >= 1, "no CPU among %zu devices", count);

    sy_queue *q = need(sy_queue_create("cuda:99,cpu"));
    const sy_device *cpu = sy_queue_device(q);
    EXPECT(!cpu->is_gpu && cpu->max_group_size >= 1024 && cpu->local_bytes >= 48 * 1024, "%s is no full CPU", cpu->id);
    EXPECT_OK(sy_queue_destroy(q));
}

int main(void)
{
    list_devices();

    static uint32_t data[N], mirrored[N], want[N], want_mirrored[N];
    for (int i = 0; i < N; i++)
        data[i] = want[i] = random_u32();
    poison(mirrored, sizeof mirrored);
    sy_queue *q[QUEUES] = {need(sy_queue_create("cpu")), need(sy_queue_create("interp")), need(sy_queue_create(NULL))};
    sy_buffer *b = sy_buffer_wrap(data, N), *bm = sy_buffer_wrap(mirrored, N);

    for (int round = 0; round < 12; round++) {
        uint32_t salt = random_u32();
        sy_launch(q[round % QUEUES], step, sy_range(N), salt, sy_read_write(b));
        for (int i = 0; i < N; i++)
            want[i] = want[i] * 31 + salt;

        /* A reader on another device, which the writers below must not overtake. */
        sy_launch(q[(round + 1) % QUEUES], mirror, sy_range(N), sy_read(b), sy_overwrite(bm));
        for (int i = 0; i < N; i++)
            want_mirrored[N - 1 - i] = want[i];

        int cuts[QUEUES + 1] = {0, random_int(1, 400), random_int(500, N - 1), N};
        for (int k = 0; k < QUEUES; k++) {
            int count = cuts[k + 1] - cuts[k];
            sy_launch(q[(round + k) % QUEUES], step, sy_range(count), k + 1, sy_read_write(b, cuts[k], count));
            for (int i = cuts[k]; i < cuts[k + 1]; i++)
                want[i] = want[i] * 31 + k + 1;
        }
    }

    /* The data outlives the queues that hold its newest parts. */
    for (int k = 0; k < QUEUES; k++)
        EXPECT_OK(sy_queue_destroy(q[k]));
    EXPECT_OK(sy_buffer_destroy(b));
    EXPECT_OK(sy_buffer_destroy(bm));
    for (int i = 0; i < N; i++) {
        EXPECT(data[i] == want[i], "data[%d] is %u, not %u", i, data[i], want[i]);
        EXPECT(mirrored[i] == want_mirrored[i], "mirrored[%d] is %u, not %u", i, mirrored[i], want_mirrored[i]);
    }
    return verdict();
}
