#!/bin/bash
# Follows each lesson in a copy of the course. Its starting file must fail, and its solution pass.
# With REMAKE_COURSE set, as by `make course`, the lessons get today's outputs and pictures instead of being compared.
# shellcheck source=check/harness.sh
. "${srcdir:?}/check/harness.sh"
export SCYTHE_DEVICE=cpu
cp -R "$srcdir/doc/course" "$scratch" && chmod -R u+w "$scratch/course"

# Which work-item meets a bug first, and how often, is not the lesson's concern.
gist() {
    sed -E 's/^(  (bounds|race|barrier|uninit): [^ ]+) .*/\1/' "$1"
}

is_as_printed() {
    local original=$srcdir/doc/course/$lesson
    rm -f ./*.svg
    "$srcdir/check/course/follow" >followed || return
    if [[ ${REMAKE_COURSE:-} ]]; then
        cp followed "$original/README.md" && find . -name '*.svg' -exec cp {} "$original" \;
    fi
    diff <(gist "$original/README.md") <(gist followed) &&
        diff <(cd "$original" && echo ./*.svg) <(echo ./*.svg)
}

has_what_it_needs() {
    [[ ${CI:-} ]] || ! grep -q '^dot ' README.md || command -v dot
}

failed=0
for folder in "$scratch"/course/[0-9]*/; do
    cd "$folder" || exit
    lesson=$(basename "$folder")
    if has_what_it_needs >/dev/null 2>&1; then
        expect "$lesson: the commands print what the lesson shows" is_as_printed || failed=1
        expect "$lesson: the starting file fails" grep '^Not yet' followed
    else
        skip "$lesson: the commands print what the lesson shows" "Graphviz is absent"
    fi
    expect "$lesson: the solution passes" ../grade solution.c
done
[[ -z ${REMAKE_COURSE:-} || $failed == 0 ]]
