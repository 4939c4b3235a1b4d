# Cuts llc's PTX into the pieces of library.c: {"name", "names that it uses", is_inline, "text"}.
#
# ptxas inlines almost nothing, so a short function that only kernels call becomes a block that can stand in place of
# the call. It works on the registers argument1, argument2 and result.

function start(piece_name) {
    name[++count] = piece_name
    in_body = 0
}

function quoted(line) {
    return "\n    \"" line "\\n\""
}

function add_inline(line) {
    # A double may travel as its two halves.
    sub(/\.param\.v2\.b32/, ".param.b64", line)
    if (line ~ /^ld\.param\.b(32|64) .*_param_[01]\];$/ && index(header[count], "." substr(line, 10, 3) " " operand(line))) {
        sub(/^ld\.param/, "mov", line)
        sub(/\[.*\]/, "argument" (line ~ /_0\];$/ ? 1 : 2), line)
    } else if (line ~ /^st\.param\.b(32|64) \[func_retval0\]/) {
        sub(/^st\.param/, "mov", line)
        sub(/\[func_retval0\]/, "result", line)
    } else if (line == "ret;") {
        line = "bra done;"
    } else if (line ~ /_param_|func_retval/) {
        stays_function[count] = 1
    }
    inline[count] = inline[count] quoted(line)
    stays_function[count] += ++lines[count] > 220
}

function operand(line) {
    return substr(line, index(line, "[") + 1, index(line, "]") - index(line, "[") - 1)
}

{
    sub(/[ \t]*\/\/.*/, "")
    gsub(/[ \t]+/, " ")
    sub(/^ /, "")
    gsub(/, /, ",")
    # Functions are private to the module, so that ptxas may drop them.
    sub(/^\.visible /, "")
}

/^\.global / {
    start(substr($5, 1, index($5, "[") - 1))
}

/^\.func / {
    function_name = $NF
    sub(/\(.*/, "", function_name)
    start(function_name)
}

count && $0 != "" {
    text[count] = text[count] quoted($0)
    in_body = in_body || $0 == "{"
    if (in_body)
        add_inline($0)
    else
        header[count] = header[count] $0
    if ($0 !~ /^\.global /)
        for (i = split($0, words, /[^A-Za-z0-9_$]+/); i > 0; i--)
            mentions[count, words[i]] = 1
}

END {
    for (piece = 1; piece <= count; piece++)
        for (other = 1; other <= count; other++)
            if ((piece, name[other]) in mentions && name[other] != name[piece]) {
                uses[piece] = uses[piece] name[other] " "
                stays_function[other] = 1
            }
    for (piece = 1; piece <= count; piece++) {
        is_inline = lines[piece] && !stays_function[piece]
        printf "{\"%s\", \"%s\", %d,%s},\n", name[piece], uses[piece], is_inline, is_inline ? inline[piece] : text[piece]
    }
}
