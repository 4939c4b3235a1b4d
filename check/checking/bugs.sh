#!/bin/bash
# Each program in bugs/ has bugs, and says what the checker must report. A comment "/* KIND: words (count) */" stands above
# the line that the report starts with, and in its words "line+2" is the line two below that one.
# shellcheck source=check/harness.sh
. "$(dirname "$0")/../harness.sh"
export SCYTHE_DEVICE=check
cd "$scratch" || exit 1

expected_reports() {
    awk '/^ *\/\* (bounds|race|barrier|uninit): / { text = "" ; is_open = 1 }
        is_open { text = text " " $0 }
        is_open && /\*\/$/ { gsub(/ +/, " ", text); print NR + 1, substr(text, 5, length(text) - 7); is_open = 0 }' "$1"
}

# Addresses differ from run to run.
reports_in() {
    sed -nE 's/0x[0-9a-f]{5,}/ADDRESS/; s/^  ([a-z]+): [^ ]*:([0-9]+): /\2 \1: /p' "$1" | awk '
        match($0, /[a-z_]+\.cu?:[0-9]+/) {
            split(substr($0, RSTART, RLENGTH), place, ":")
            $0 = substr($0, 1, RSTART - 1) sprintf("line%+d", place[2] - $1) substr($0, RSTART + RLENGTH)
        } 1'
}

reports_its_bugs() {
    scythe-cc -O2 -w "$1" -o program || return
    timeout 600 ./program 2>messages
    local status=$?
    diff <(expected_reports "$1" | sort -n) <(reports_in messages | sort -n) && ((status == 1))
}

is_silent_on_sound_kernels() {
    scythe-cc -O2 -w -I"$srcdir" "$srcdir/check/checking/sound.c" -o program && timeout 600 ./program
}

expect "sound.c" is_silent_on_sound_kernels
for source in "$srcdir"/check/checking/bugs/*.c*; do
    expect "${source##*/}" reports_its_bugs "$source"
done
true
