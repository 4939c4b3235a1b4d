#!/bin/bash
# Plants the bugs in `mutants` and runs each on the checker: every MUTANT_STEP-th, or with `make mutants` all of them.
# shellcheck source=check/harness.sh
. "${srcdir:?}/check/harness.sh"
cd "$scratch" || exit
export SCYTHE_DEVICE=check
"$builddir/check/examples/png_kinds" in.png

# Sets `before` and `after` to the parts of `source` around TEXT[@OCCURRENCE].
find_text() {
    local text=${1%@[0-9]} occurrence=1
    [[ $1 == "$text" ]] || occurrence=${1##*@}
    before='' after=$source
    while ((occurrence--)); do
        [[ $after == *"$text"* ]] || { echo "$example.c has no $1" && return 1; }
        before+=${after%%"$text"*} after=${after#*"$text"}
        ((occurrence == 0)) || before+=$text
    done
}

# is_caught OLD NEW KIND LINE...
is_caught() {
    local old=$1 new=$2 kind=$3 before after reports sizes place
    shift 3
    find_text "$old" || return
    printf '%s\n' "$before$new$after" >mutant.c
    scythe-cc -w -I"$srcdir/examples" mutant.c "$builddir/examples/picture.o" -lpng -o mutant || return
    read -ra sizes < <(sed -n "s/^$example//p" "$srcdir/check/examples/small-runs" && echo in.png out.png)
    timeout 300 ./mutant "${sizes[@]}" >output 2>&1
    cat output
    if [[ $kind == none ]]; then
        grep -qE '^(right|WRONG)$' output
        return
    fi

    reports=$(grep -E "^ *$kind: " output) || return
    for place; do
        find_text "$([[ $place == . ]] && echo "$old" || echo "$place")" || return
        before=${before//[!$'\n']/}
        echo "expected at line $((${#before} + 1))"
        reports=$(grep -E "mutant\.c:$((${#before} + 1))\b" <<<"$reports") || return
    done
}

seen=0 missed=0
mapfile -t lines < <(grep -v -e '^#' -e '^$' "$srcdir/check/examples/mutants")
for line in "${lines[@]}"; do
    if [[ $line == \[*\] ]]; then
        example=${line:1:-1}
        source=$(<"$srcdir/examples/$example.c")
    elif ((seen++ % ${MUTANT_STEP:-11} == 0)); then
        IFS=$'\t' read -ra fields <<<"${line// => /$'\t'}"
        expect "$example: ${fields[0]} => ${fields[1]}" is_caught "${fields[@]}" || missed=$((missed + 1))
    fi
done
echo "# $missed of $cases mutants were missed or misplaced"
((missed == 0 || ${MUTANT_STEP:-0} == 0))
