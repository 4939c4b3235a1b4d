#!/bin/bash
# The image filter: every kind of PNG file, the same bytes from every device, and bad files.
# shellcheck source=check/harness.sh
. "${srcdir:?}/check/harness.sh"
cd "$scratch" || exit
filter=$builddir/examples/filter
export SCYTHE_DEVICE=interp

expect "every colour type and depth is read" "$builddir/check/examples/png_kinds" in.png
expect "it blurs" "$filter" in.png expected.png
# shellcheck disable=SC2016
expect_on_every_device "the same bytes" sh -c 'rm -f out.png && "$0" in.png out.png && cmp expected.png out.png' "$filter"

SCYTHE_DEVICE=check expect "the checker finds no fault" "$filter" in.png out.png

blurs_in_place() {
    cp in.png both.png && "$filter" both.png both.png && cmp expected.png both.png
}
expect "it blurs a file in place" blurs_in_place

# refuses IN OUT MESSAGE
refuses() {
    echo precious >kept.png
    "$filter" "$1" "$2" 2>message
    (($? == 1)) && grep -F "$3" message && [[ $(<kept.png) == precious ]]
}
: >empty.png
echo "This is no picture." >text.png
head -c 200 in.png >half.png
head -c -12 in.png >endless.png
{ head -c 200 in.png && printf '????' && tail -c +205 in.png; } >damaged.png
expect "a missing file" refuses absent.png kept.png "absent.png: No such file"
expect "a folder" refuses . kept.png ".: Is a directory"
for name in empty half endless; do
    expect "$name.png" refuses $name.png kept.png "$name.png: not a valid PNG picture: the file ends too soon"
done
for name in text damaged; do
    expect "$name.png" refuses $name.png kept.png "$name.png: not a valid PNG picture: "
done
expect "an output in no folder" refuses in.png absent/out.png "absent/out.png: No such file"
expect "a full disk" refuses in.png /dev/full "/dev/full: No space left"
SCYTHE_DEVICE=abacus expect "a device that is not there" refuses in.png kept.png abacus
true
