# Sets a table, already escaped, in HTML. Fractions get three significant digits.
BEGIN { FS = "\t"; most = 60; print "<div class=\"table\"><table>" }

function cell(text,    kind) {
    kind = NR == 1 ? "th" : "td"
    if (text ~ /^".*"$/) {
        text = substr(text, 2, length(text) - 2)
        gsub(/""/, "\"", text)
    }
    if (NR == 1)
        gsub(/_/, " ", text)
    else if (text ~ /^-?[0-9]+(\.[0-9]+(e[-+]?[0-9]+)?|e[-+][0-9]+)$/)
        text = sprintf(text * text >= 1e4 && text * text < 1e18 ? "%.0f" : "%#.3g", text)
    printf "<%s>%s</%s>", kind, text, kind
}

# A quoted label may hold tabs and line ends.
function is_open(text) { return text ~ /^"/ && gsub(/"/, "\"", text) % 2 == 1 }

{
    if (held == "" && ++rows <= most + 1)
        printf "<tr>"
    for (i = 1; i <= NF; i++) {
        held = held $i
        if (is_open(held)) {
            held = held " "
            continue
        }
        if (rows <= most + 1)
            cell(held)
        held = ""
    }
    if (held == "" && rows <= most + 1)
        print "</tr>"
}

END {
    print "</table></div>"
    if (rows > most + 1)
        printf "<p>These are the first %d of %d rows.</p>\n", most, rows - 1
}
