BEGIN { FS = "\t" }
NR == 1 { keyed = $1 == "graph" }
NR == 2 { first = $1 }
NR > 2 && keyed && $1 != first {
    print "phasepipe: this pipeline takes one graph, but there are " first " and " $1 >"/dev/stderr"
    exit 1
}
{ print }
