#!/bin/bash
# The tests of the language, which check/programs builds at -O2, pass at the other levels too.
# shellcheck source=check/commands/cc/common.sh
. "${srcdir:?}/check/commands/cc/common.sh"

for level in -O0 -O1 -O3; do
    for name in aggregates atomics half_and_bits idioms local_memory; do
        expect "$name at $level" gives ok $level -ffp-contract=off -I"$srcdir" "$srcdir/check/programs/$name.c" ||
            continue
        # Only unoptimised code leaves a back end with much that it has not seen.
        [[ $level != -O0 ]] || SCYTHE_TEST_DEVICES='cuda|opencl' expect_on_every_device "$name at $level" ./program
    done
done
