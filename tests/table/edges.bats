#!/usr/bin/env bats
# The rules for edge lists.

load ../helpers

# degrees TEXT [OPTION...]: "node:degree ..." for the text, with printf's escapes.
degrees() {
    printf '%b' "$1" >input
    onion-decompose "${@:2}" input | awk -F '\t' 'NR > 1 { print $1 ":" $2 }' | paste -sd ' '
}

@test "edge lists are read as SNAP, KONECT, Gephi and networkx write them" {
    for text in '# Nodes: 3\r\n# FromNodeId\tToNodeId\r\n1\t2\r\n2\t3\r\n' '% sym\n% 2 3 3\n1 2 1\n2 3 1\n' \
        'Id,Target,Source,Type\r7,2,1,Undirected\r8,3,2,Undirected\r' "1 2 {}\n2 3 {'weight': 4, 'a': 'b'}\n" \
        "1,2,{'a': 1, 'b': 2}\n2,3,{}" '#comment\n1 2\n# remark\n2 3\n' 'tail head\n1 2\n2 3\n' \
        'My network, 2020\nExported,today\n\n1,2\n2,3\n' 'My network\nfrom;to\n1;2\n2;3\n' ',a,b\n0,1,2.0\n1,2,3\n'; do
        equal "$(degrees "$text" | sed 's/3\.0/3/')" "1:1 2:2 3:1"
    done
}

@test "names keep their #, spaces and zeros" {
    equal "$(degrees 'C#\tNew York\nNew York\t007\n')" "C#:1 New York:2 007:1"
    equal "$(degrees '#a #b\n#b c\n')" "#a:1 #b:2 c:1"
    equal "$(degrees 'Ann b\nb ann\n' 2>notes)" "Ann:1 b:2 ann:1"
    grep -q "'Ann' and 'ann' are two nodes" notes
    equal "$(degrees 'u v\nv w\n')" "u:1 v:2 w:1"
}

@test "isolated nodes stay, loops are dropped and repeats are merged, with a note" {
    equal "$(degrees '9\n1 2\n2 1\n3 3\n4\n5\n6\n' 2>notes)" "9:0 1:1 2:1 3:0 4:0 5:0 6:0"
    grep -q "merged 1 repeated edge and dropped 1 loop" notes
    equal "$(degrees 'source,target\na,\nb,c\n')" "a:0 b:1 c:1"
}

@test "a first row that could be either is refused until an option settles it" {
    printf 'left,right\na,b\nb,c\n' >input
    refuses 1 "input:1: 'left' and 'right' could be nodes or a heading; give --header or --no-header" graph-stats input
    equal "$(graph-stats --header input | column nodes)" 3
    equal "$(graph-stats --no-header input | column nodes)" 5
    equal "$(graph-stats --source right --target left input | column nodes)" 3
    refuses 1 "no row has two columns" graph-stats <(printf 'a|b\nb|c\n')
    printf '1 2\n2 3\n3 New York\n' >input
    refuses 1 "input:3: 3 fields" graph-stats input
}

@test "among numbered nodes NA is no target, and a stray word or a row of totals is refused" {
    paste <(seq 20) <(seq 2 21) >path
    equal "$( (cat path && tsv '30 NA' '```') | graph-stats | cut -f 1,2 | tail -n 1 | xargs)" "22 20"
    refuses 1 ":21: column '2': '#REF!' stands among nodes that are numbers" graph-stats <(cat path && tsv '3 #REF!')
    refuses 1 ":1: " graph-stats <(tsv 'l2 3' && cat path)
    refuses 1 "looks like a row of totals" graph-stats <(tsv 'from to n' 'a b 1' 'Total  1')
    equal "$( (cat path && tsv '3 hub' '9 hub') | graph-stats | column nodes)" 22
}

@test "times, weights and R's row numbers are never nodes, and other formats are refused by name" {
    for text in 'time a b\n5 1 2\n6 2 3\n' 'when,a,b\n2020-03-01,1,2\n2020-03-02,2,3\n' \
        '"V1" "V2"\n"7" 1 2\n"8" 2 3\n' \
        '%%MatrixMarket matrix\n% note\n3 3 2\n1 2 0.5\n2 3 0.7\n'; do
        equal "$(degrees "$text")" "1:1 2:2 3:1"
    done
    refuses 1 "a Pajek file" graph-stats <(printf '*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2\n')
    refuses 1 "an adjacency matrix" graph-stats <(printf '0,1,1\n1,0,0\n1,0,0\n')
    refuses 1 ":3: '3 4' does not look like one node" graph-stats <(printf '1\t2\n2\t3\n3 4\n')
    refuses 1 "'(0' does not look like one node" graph-stats <(printf '(0, 0) (0, 1) {}\n(0, 0) (1, 0) {}\n')
}

@test "data are never searched for a later header" {
    equal "$(graph-stats "$FAULTS/graphs/letters.txt" | column edges)" 5
    equal "$(degrees 'a,b\nb,c\nfrom,to\n')" "a:1 b:2 c:1 from:1 to:1"
}

@test "columns that share their labels, where the first two do not, are refused with the options that read them" {
    while read -r file source target expected; do
        refuses 1 "--source $source --target $target" graph-stats "$FAULTS/graphs/$file"
        graph-stats --source "$source" --target "$target" "$FAULTS/graphs/$file" >result
        equal "$(column nodes result) $(column edges result)" "$expected"
    done <<'END'
contacts-tij.txt 2 3 4 4
id-first.csv person contact 3 3
interactions.sif 1 3 4 4
END
    gen-graph --nodes 300 --degree 6 | awk 'NR > 1 && NF == 2' >edges
    refuses 1 "--source 2 --target 3" graph-stats <(awk '{ print NR, $1, $2 }' edges)
    refuses 1 "--source 2 --target 3" graph-stats <(awk '{ print 20 * int(NR / 3), $1, $2, "1A", "1B" }' edges)
    cmp <(graph-stats edges) <(awk '{ print $1, $2, NR % 40 + 1, 1600000000 + NR }' edges | graph-stats)
    refuses 1 "names seem to hold spaces" graph-stats "$FAULTS/graphs/names-with-spaces.txt"
}

@test "KONECT's two sides and Matrix Market's isolated nodes are kept" {
    equal "$(graph-stats "$FAULTS/graphs/konect-bip.txt" | tail -n 1 | cut -f 1,2 | xargs)" "6 4"
    graph-stats "$FAULTS/graphs/isolated.mtx" >result
    equal "$(column nodes result) $(column components result)" "6 3"
    equal "$(degrees '%%MatrixMarket matrix coordinate\n1 2 1\n1 1\n')" "row-1:1 column-1:1 column-2:0"
}

@test "other shapes are refused, naming graph-import" {
    for file in path3.gml two-mode-matrix.csv square-matrix.csv adjacency-ragged.txt; do
        refuses 1 graph-import graph-stats "$FAULTS/graphs/$file"
    done
    for text in 'digraph G {\n a -> b\n}' '{"nodes": []}' '"a" "b"\n"a" 1 2\n"b" 3 4' '1 0 1 1\n0 1 1 0\n1 1 0 0'; do
        refuses 1 graph-import graph-stats <(printf '%b\n' "$text")
    done
}

@test "a matrix with its names in the last column is no edge list" {
    for rows in '0,1,1,a 1,0,0,b 1,0,0,c' '0,3,7,a 3,0,5,b 7,5,0,c' '2,3,7,a 3,2,5,b 7,5,2,c'; do
        tr ' ' '\n' <<<"a,b,c,name $rows" >matrix.csv
        refuses 1 "move its names to the first column" graph-import matrix.csv
    done
    equal "$(tsv '0 1 5 north' '0 2 3 south' '0 3 1 east' | graph-stats | column edges)" 3
}

@test "the weights that networkx writes in braces are kept" {
    for gap in ' ' ',' $'\t'; do
        printf "%s$gap%s$gap%s\n" 1 2 "{'kind': 'x', 'weight': 2.5}" 2 3 '{}' \
            3 4 "{'weight': np.float64(1e-3), 'a': (1, 2)}" >edges
        equal "$(graph-import edges | xargs)" "source target weight 1 2 2.5 2 3 1 3 4 0.001"
    done
    seq 30000 | awk '{ print $1, $1 + 1, "{\047weight\047: " $1 "}" }' >long
    equal "$(graph-import long | tail -n 1 | xargs)" "30000 30001 30000"
}
