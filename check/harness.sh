# shellcheck shell=bash
# What the test scripts share: TAP output, a scratch folder, the validators and the list of devices.
# `make check` sets srcdir and builddir, and puts scythe-cc on the PATH.
set -u
: "${srcdir:?}" "${builddir:?}"

mkdir -p "$builddir/check/scratch"
scratch=$(mktemp -d "$builddir/check/scratch/XXXXXX")
cases=0
trap 'echo "1..$cases"; rm -rf "$scratch"' EXIT

# expect NAME COMMAND...: one case, which passes if the command succeeds. Its output shows only on failure.
expect() {
    local name=$1
    shift
    cases=$((cases + 1))
    if "$@" >"$scratch/case.log" 2>&1; then
        echo "ok $cases - $name"
    else
        echo "not ok $cases - $name"
        tail -n 40 "$scratch/case.log" | sed 's/^/# /'
        return 1
    fi
}

# skip NAME REASON
skip() {
    cases=$((cases + 1))
    echo "ok $cases - $1 # SKIP $2"
}

spirv_is_valid() {
    scythe-cc --emit=spirv "$@" -o "$scratch/module.spv" && spirv-val "$scratch/module.spv"
}

ptx_assembles() {
    scythe-cc --emit=ptx "$@" -o "$scratch/module.ptx" && ptxas -arch=sm_90 "$scratch/module.ptx" -o /dev/null
}

# expect_valid_code NAME SCYTHE_CC_ARGUMENT...
expect_valid_code() {
    local name=$1
    shift
    expect "$name: spirv-val" spirv_is_valid "$@"
    if [[ ${CI:-} ]] || command -v ptxas >/dev/null; then
        expect "$name: ptxas" ptx_assembles "$@"
    else
        skip "$name: ptxas" "ptxas is absent"
    fi
}

# on_device NAME LABEL IS_PRESENT SETTINGS... COMMAND...; SCYTHE_TEST_DEVICES, a pattern, picks labels.
on_device() {
    local name="$1 on $2" label=$2 is_present=$3
    shift 3
    if ! [[ $label =~ ${SCYTHE_TEST_DEVICES:-.} ]]; then
        return 0
    elif [[ $is_present ]]; then
        expect "$name" timeout 600 env "$@"
    else
        skip "$name" "$label is absent"
    fi
}

# expect_on_every_device NAME COMMAND...
# Intel's runtime finds no platform beside PoCL, so INTEL_OPENCL_VENDORS names its own folder of ICD files.
expect_on_every_device() {
    local name=$1 id isa intel=${INTEL_OPENCL_VENDORS:-}
    shift
    : "${device_ids:=$(scythe-info 2>/dev/null | awk '{ print $1 }')}"
    for id in cpu interp; do
        for isa in generic avx2 avx512; do
            on_device "$name" "$id-$isa" "$([[ $isa == generic ]] || grep -om 1 "$isa" /proc/cpuinfo && echo yes)" \
                SCYTHE_DEVICE=$id SCYTHE_CPU_ISA=$isa "$@"
        done
    done
    on_device "$name" check yes SCYTHE_DEVICE=check "$@"
    on_device "$name" cuda "$(grep '^cuda:[0-9]' <<<"$device_ids")" SCYTHE_DEVICE=cuda "$@"
    for id in $(grep '^opencl:[0-9]' <<<"$device_ids" || echo opencl); do
        on_device "$name" "$id" "${id#opencl}" SCYTHE_DEVICE="$id" "$@"
    done
    on_device "$name" intel-spirv "$intel" OCL_ICD_VENDORS="$intel" SCYTHE_OPENCL=spirv SCYTHE_DEVICE=opencl "$@"
}
