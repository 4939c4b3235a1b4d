# Cuts llc's PTX into the pieces of library.c: {"name", "names that it uses", "text"}.

function start(piece_name) {
    name[++count] = piece_name
}

{
    sub(/[ \t]*\/\/.*/, "")
    gsub(/[ \t]+/, " ")
    sub(/^ /, "")
    gsub(/, /, ",")
    # Functions are private to the module, so that ptxas may inline and drop them.
    sub(/^\.visible /, "")
    # Each lane reads its own entry of a table, and constant memory would serve them one by one.
    sub(/^\.const /, ".global ")
    sub(/ld\.const/, "ld.global.nc")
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
    text[count] = text[count] "\n    \"" $0 "\\n\""
    if ($0 !~ /^\.global /)
        for (i = split($0, words, /[^A-Za-z0-9_$]+/); i > 0; i--)
            mentions[count, words[i]] = 1
}

END {
    for (piece = 1; piece <= count; piece++) {
        uses = ""
        for (other = 1; other <= count; other++)
            if ((piece, name[other]) in mentions && name[other] != name[piece])
                uses = uses name[other] " "
        printf "{\"%s\", \"%s\",%s},\n", name[piece], uses, text[piece]
    }
}
