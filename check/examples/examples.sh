#!/bin/bash
# Each example checks its own result. The sizes in small-runs fill no group or tile exactly.
# shellcheck source=check/harness.sh
. "${srcdir:?}/check/harness.sh"
cd "$scratch" || exit

mapfile -t runs <"$srcdir/check/examples/small-runs"
for run in "${runs[@]}"; do
    name=${run%% *}
    read -ra sizes <<<"${run#"$name"}"
    expect_on_every_device "$name" "$builddir/examples/$name" "${sizes[@]}"
    on_device "$name" check yes SCYTHE_DEVICE=check "$builddir/examples/$name" "${sizes[@]}"
done

refuses_size() {
    ! "$builddir/examples/nbody" "$1" 2>message && grep -F "number of stars, from 1 to" message
}
for size in 0 -3 12x '' 99999999999999999999; do
    expect "a size of '$size' is refused" refuses_size "$size"
done
true
