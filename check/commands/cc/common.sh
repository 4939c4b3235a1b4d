# shellcheck shell=bash
# What the tests of scythe-cc share. They work in the scratch folder, which has agree.h and a TMPDIR of its own.
# shellcheck source=check/harness.sh
. "${srcdir:?}/check/harness.sh"

cd "$scratch" || exit
mkdir tmp
export TMPDIR=$scratch/tmp SCYTHE_DEVICE=interp

# For a file that defines `static void compute(long *out)`, which writes up to 32 numbers. The program runs it on the
# host and in a kernel, and prints the numbers if they agree.
cat >agree.h <<'END'
#include <scythe.h>
#include <stdio.h>
#include <string.h>

SY_KERNEL static void on_device(long *out)
{
    compute(out);
}

int main(void)
{
    long host[32], device[32];
    memset(host, -1, sizeof host);
    memset(device, -1, sizeof device);
    compute(host);
    sy_queue *queue = sy_queue_create(NULL);
    sy_buffer *buffer = sy_buffer_wrap(device, 32);
    sy_launch(queue, on_device, sy_range(1), sy_read_write(buffer));
    sy_buffer_destroy(buffer);
    if (sy_queue_destroy(queue) != SY_OK)
        return 1;
    for (int i = 0; i < 32; i++)
        if (host[i] != device[i])
            return printf("number %d is %ld on the host and %ld on the device\n", i, host[i], device[i]), 1;
    for (int i = 0; i < 32 && host[i] != -1; i++)
        printf("%s%ld", i ? " " : "", host[i]);
    return 0;
}
END

printf '%s\n' 'static void compute(long *out) { *out = 42; }' '#include "agree.h"' >answer.c

# prints TEXT COMMAND...: the command succeeds with just this output.
prints() {
    local want=$1 got
    shift
    got=$("$@" 2>&1) && [[ $got == "$want" ]] && return
    printf 'wanted: %s\ngot: %s\n' "$want" "$got"
    return 1
}

# gives TEXT SCYTHE_CC_ARGUMENT...: the program builds without a word and prints this.
gives() {
    prints "" scythe-cc "${@:2}" -o program && prints "$1" ./program
}

# fails_with TEXT SCYTHE_CC_ARGUMENT...: the status is 1 and the messages, which stay in the file log, have this text.
fails_with() {
    scythe-cc "${@:2}" >log 2>&1
    local status=$?
    cat log
    ((status == 1)) && grep -qF -- "$1" log
}

leaves_nothing() {
    prints "" ls -A "$TMPDIR"
}
