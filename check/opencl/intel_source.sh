# Under SCYTHE_OPENCL=source, Intel's CPU runtime is refused the kernels that it would miscompile, and only those.
# shellcheck shell=bash source=check/harness.sh
. "${srcdir:?}/check/harness.sh"

cat >"$scratch/spaces.c" <<'END'
#include <scythe.h>
SY_KERNEL void unknown(int *out)
{
    int own[4] = {0}, i = sy_global_id(0), *places[] = {own, out};
    places[out[i] & 1][i] = 5;
    out[i] += own[out[3] & 3];
}
SY_KERNEL void known(int *out)
{
    out[sy_global_id(0)] = sy_group_reduce_add(2);
}
int main(void)
{
    int out[4] = {0};
    sy_queue *q = sy_queue_create(NULL);
    sy_buffer *buffer = sy_buffer_wrap(out, 4);
    sy_status refusal = sy_wait(sy_launch(q, unknown, sy_range(3), sy_read_write(buffer)));
    sy_launch(q, known, sy_nd_range(sy_range(4), sy_range(4)), sy_read_write(buffer));
    return sy_buffer_destroy(buffer) != SY_OK || refusal != SY_UNSUPPORTED || out[3] != 8;
}
END

builds_and_runs() {
    scythe-cc "$scratch/spaces.c" -o "$scratch/spaces" &&
        OCL_ICD_VENDORS=$INTEL_OPENCL_VENDORS SCYTHE_OPENCL=source SCYTHE_DEVICE=opencl timeout 600 "$scratch/spaces"
}

if [[ ${INTEL_OPENCL_VENDORS:-} ]]; then
    expect "a pointer of unknown space is refused" builds_and_runs
else
    skip "a pointer of unknown space is refused" "Intel's runtime is absent"
fi
