# Usage: awk -f transcript.awk SHOWN REAL
# Whether a transcript of the manual is true. Spacing does not count, a number may be rounded, and a
# line "..." stands for any lines.
function is_number(word) {
    return word ~ /^-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?$/
}

# Within one unit of the last decimal shown. A whole number must be the nearest one.
function rounds_to(real, shown,    parts, decimals) {
    split(shown, parts, "e")
    decimals = index(parts[1], ".") ? length(parts[1]) - index(parts[1], ".") : 0
    return (real - shown) ^ 2 <= ((decimals ? 1 : 0.5) * 10 ^ (parts[2] - decimals)) ^ 2
}

function same_line(shown, real,    left, right, count, i) {
    count = split(shown, left, " ")
    if (count != split(real, right, " "))
        return 0
    for (i = 1; i <= count; i++)
        if (left[i] "" != right[i] "" && !(is_number(left[i]) && is_number(right[i]) && rounds_to(right[i], left[i])))
            return 0
    return 1
}

FILENAME == ARGV[1] { shown[++shown_count] = $0; next }
{ real[++real_count] = $0 }

END {
    at = 1
    for (line = 1; line <= shown_count; line++) {
        if (shown[line] == "...")
            continue
        while (shown[line - 1] == "..." && at <= real_count && !same_line(shown[line], real[at]))
            at++
        if (at > real_count || !same_line(shown[line], real[at])) {
            print "the page shows: " shown[line] "\nthe tool gives: " real[at]
            exit 1
        }
        at++
    }
    if (shown[shown_count] != "..." && at <= real_count) {
        print "the page lacks: " real[at]
        exit 1
    }
}
