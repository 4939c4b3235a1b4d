# Memory on the CPU devices, with and without optimisation.
# shellcheck shell=bash source=check/harness.sh
. "$(dirname "$0")/../harness.sh"

for level in -O0 -O2; do
    expect "builds at $level" \
        scythe-cc $level -Wall -Wextra -Werror -pthread -I"$srcdir" "$srcdir/check/cpu/memory.c" -o "$scratch/memory" ||
        continue
    for device in cpu interp; do
        expect "$level on $device" env SCYTHE_DEVICE=$device "$scratch/memory"
    done
done
exit 0
