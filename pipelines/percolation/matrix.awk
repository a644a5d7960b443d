# The states as one row per phi, bin after bin.
BEGIN { FS = "\t" }

NR == 1 {
    for (i = 1; i <= NF; i++)
        field[name[i] = $i] = i
    header = "phi"
    next
}

{
    phi = $field["phi"]
    if (!(phi in row))
        row[order[++count] = phi] = phi
    states = ""
    for (i = field["x1"]; i <= NF; i++)
        states = states "\t" $i
    row[phi] = row[phi] states
    for (i = field["x1"]; i <= NF && phi == order[1]; i++)
        header = header "\t" $field["bin"] name[i]
}

END {
    print header
    for (i = 1; i <= count; i++)
        print row[order[i]]
}
