# shellcheck shell=bash
# SCYTHE_TUNE: with each transformation forced on and off the answers stay right, and a bad setting is an error.
# shellcheck source=check/harness.sh
. "${srcdir:?}/check/harness.sh"

programs=(assumptions barrier_shapes reductions)

build() {
    local name
    for name in "${programs[@]}"; do
        scythe-cc -O2 -D_GNU_SOURCE -I"$srcdir" "$srcdir/check/programs/$name.c" -o "$scratch/$name" || return
    done
}

all_pass_with() {
    local name
    for name in "${programs[@]}"; do
        SCYTHE_TUNE=$1 SCYTHE_DEVICE=$2 "$scratch/$name" || return
    done
}

is_refused() {
    ! SCYTHE_TUNE=all,$1 SCYTHE_DEVICE=interp "$scratch/assumptions" >"$scratch/output" 2>&1 &&
        grep -F "SCYTHE_TUNE has '$1'" "$scratch/output"
}

expect "the programs build" build || exit 0
settings=(off all "all,coarsen=4x1" "all,coarsen=1x4" "all,coarsen=4x4")
for name in shape arguments coarsen unroll offsets early-loads staging; do
    settings+=("off,shape,$name" "all,no-$name")
done
has_gpu=$(scythe-info 2>/dev/null | grep '(GPU')
for setting in "${settings[@]}"; do
    expect "$setting on interp" all_pass_with "$setting" interp
    on_device "$setting" gpu "$has_gpu" SCYTHE_TUNE="$setting" SCYTHE_DEVICE=gpu "$scratch/assumptions"
done
on_device "without shared virtual memory" opencl "$(scythe-info 2>/dev/null | grep '^opencl:[0-9]')" \
    SCYTHE_OPENCL_MEMORY=buffers SCYTHE_DEVICE=opencl "$scratch/assumptions"
expect "more than 2^32 work-items on cpu" env SCYTHE_DEVICE=cpu "$scratch/assumptions" long
for word in fast coarsen=3x1 coarsen=8x4 no-off; do
    expect "$word is refused" is_refused "$word"
done
