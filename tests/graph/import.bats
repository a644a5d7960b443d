#!/usr/bin/env bats
# graph-import, and the pipelines that read through it.

load ../helpers

# imported TEXT [OPTION...]: the rows below the header, as "a b 2|c", for a text with printf's escapes.
imported() {
    printf '%b' "$1" >input
    graph-import -q "${@:2}" input | tail -n +2 | sed 's/\t*$//' | tr '\t' ' ' | paste -sd '|'
}

need_igraph() {
    graph-import "$FAULTS/graphs/path3.gml" &>probe || ! grep -q 'this build lacks' probe || skip "built without igraph"
}

@test "matrices, Matrix Market and adjacency lists give their nodes, edges and components" {
    while read -r file expected; do
        equal "$(graph-import <"$FAULTS/graphs/$file" | graph-stats | cut -f 1,2,10 | tail -n 1 | xargs)" "$expected"
    done <<'END'
isolated.mtx 6 3 3
two-mode-matrix.csv 7 6 1
square-matrix.csv 3 2 1
adjacency-ragged.txt 5 5 1
END
}

@test "GML, GraphML, Pajek and DL keep their names, weights, times and isolated nodes" {
    need_igraph
    equal "$(graph-import "$FAULTS/graphs/path3.gml" | tail -n +2 | xargs)" "0 1 1 2"
    nodes='node [ id 4 label "Jos&#233;" ] node [ id 7 label "b" ] node [ id 9 label "c" ]'
    gml="Creator \"x\"\ngraph\n[ $nodes edge [ source 4 target 7 value 2.5 met 3 ] ]"
    equal "$(imported "$gml")" "José b 2.5|c"
    equal "$(imported "$gml" --time met)" "José b 3 2.5|c"
    refuses 1 "no attribute 'cost'" graph-import --weight cost input
    equal "$(imported "${gml/\"c\"/\"b\"}")" "4 7 2.5|9"
    equal "$(imported '\xef\xbb\xbf<?xml version="1.0"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key id="w" for="edge" attr.name="Weight" attr.type="double"/><graph edgedefault="directed">
        <node id="a&amp;b"/><node id="c"/><node id="d"/>
        <edge source="c" target="a&amp;b"><data key="w">4</data></edge></graph></graphml>')" "c a&b 4|d"
    pajek='*Network n\n*Vertices 3\n1 "A B" 0 0 ellipse club x\n2 c\n3 d\n*Arcs\n2 1 5 kind y\n'
    pajek+='*Partition p\n*Vertices 3\n1\n1\n2'
    for end in '\n' '\r\n' '\r'; do
        equal "$(imported "${pajek//\\n/"$end"}")" "c A B 5|d"
    done
    equal "$(imported '*Vertices 4 2\n*Edgeslist\n1 3 4\n')" "1 3|1 4|2"
    equal "$(imported 'dl n=3\nformat=edgelist1\ndata:\n1 2 7\n')" "1 2 7|3"
    refuses 1 "line 2" graph-import <(printf 'graph [\nnode [ id 1 ] ] ]')
}

@test "LGL keeps its names, weights and isolated nodes" {
    need_igraph
    equal "$(imported '# a\nb 1\nc 2\n# b\nc 3\n# d\n' --format lgl)" "a b 1|a c 2|b c 3|d"
    equal "$(imported '# a\nb\nc 2\n' --format lgl)" "a b 1|a c 2"
}

@test "a matrix is read as numpy, pandas, R and spreadsheets save it" {
    for text in ',a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\n' 'a,b,c\r\n0,2,0\r\n2,0,3\r\n0,3,0\r\n' \
        '"a" "b" "c"\n"a" 0 2 0\n"b" 2 0 3\n"c" 0 3 0\n' 'Friends;;;\n\nwho;a;b;c\na;;2,0;\nb;2;;3\nc;;3;NA' \
        '\tc\ta\tb\na\t0\t0\t2\nb\t3\t2\t0\nc\t0\t0\t3\n' 'a 0 2 0\nb 2 0 3\nc 0 3 0\n'; do
        equal "$(imported "$text")" "a b 2|b c 3"
    done
    for text in '0.0e0 2.0e0 0\n2 0 3\n0 3 0\n' ',X1,X2,X3\n1,0,2,0\n2,2,0,3\n3,0,3,0\n' \
        'node,1,2,3\n1,0,2,0\n2,2,0,3\n3,0,3,0\n'; do
        equal "$(imported "$text")" "1 2 2|2 3 3"
    done
    equal "$(imported '0,1,2,3\n0,2,0,0\n2,0,0,0\n0,0,0,3\n0,0,3,0\n')" "0 1 2|2 3 3"
    equal "$(imported ',a,b\na,0,1\nb,0,1\n')" "a b|b b"
    refuses 1 ":3: 'x' is not a number" graph-import --format matrix <(printf ',a,b\na,0,1\nb,x,0\n')
    refuses 1 ":3: '#REF!' is not a number" graph-import <(sed '3s/,1,/,#REF!,/' "$FAULTS/graphs/two-mode-matrix.csv")
    refuses 1 "the row 'Total' holds the totals" graph-import <(printf ',x,y\na,1,2\nb,3,0\nTotal,4,2\n')
    refuses 1 "the column 'All' holds the totals" graph-import <(printf ',x,y,All\na,1,2,3\nb,3,0,3\n')
    refuses 1 ":3: a quote is not closed" graph-import <(printf ',x,y\na,1,2\n"b,3,0\nc,0,1\n')
    refuses 1 "make the names agree" graph-import <(printf ',a,b,c\na,0,1,0\nb,1,0,0\nd,0,0,0\n')
}

@test "the two kinds of node stay apart, whatever their names" {
    equal "$(imported '1 0 0 1\n0 1 0 0\n0 0 0 0\n')" "row-1 column-1|row-1 column-4|row-2 column-2|row-3|column-3"
    equal "$(imported ',a,b\nx,0,4\ny,1,0\n')" "x b 4|y a 1"
    equal "$(imported ',a,b\na,1,0\nb,0,1\n' --two-mode)" "row-a column-a|row-b column-b"
    equal "$(imported '1 1\n1 2\n' --two-mode)" "row-1 column-1|row-1 column-2"
    equal "$(imported '%%MatrixMarket matrix coordinate real general\n2 3 1\n1 1 0.5\n')" \
        "row-1 column-1 0.5|row-2|column-2|column-3"
}

@test "METIS and Matrix Market are held to the counts that they promise" {
    equal "$(imported '% mesh\n4 2 011\n9 2 5\n9 1 5 4 6\n9\n9 2 6\n')" "1 2 5|2 4 6|3"
    equal "$(imported '3 1\n3\n\n1\n' --format metis)" "1 3|2"
    refuses 1 "promises 2 edges" graph-import --format metis <(printf '3 2\n3\n\n1\n')
    equal "$(imported '%%MatrixMarket matrix array real symmetric\n2 2\n0\n7\n0\n')" "2 1 7"
    refuses 1 ":2: this line promises 3 entries, but 2 follow" graph-import <(head -n -1 "$FAULTS/graphs/isolated.mtx")
    refuses 1 ":5: '9' is not a whole number from 1 to 6" graph-import <(sed '$s/4/9/' "$FAULTS/graphs/isolated.mtx")
}

@test "seeded graphs come back whole from each format that has no signature" {
    for seed in 1 2 3 4; do
        gen-graph --nodes $((10 + seed ** 4)) --degree 3 --seed $seed >edges
        for format in matrix metis adjacency edges; do
            awk -v format=$format 'NR > 1 { a = $1 + 1; b = $2 + 1; n = a > n ? a : n }
                NR > 1 && NF == 2 { m++; link[a, b] = link[b, a] = 1; n = b > n ? b : n }
                format == "edges" { print $0 (NR == 1 ? "\tw" : "\t" NR % 2) }
                END { if (format == "metis") print n, m
                      for (a = 1; a <= n && format != "edges"; a++) {
                          line = format == "adjacency" ? a : ""
                          for (b = 1; b <= n; b++)
                              line = line (format == "matrix" ? " " ((a, b) in link) : (a, b) in link ? " " b : "")
                          print line } }' edges | graph-import | onion-decompose --summary >onion
            onion-decompose --summary edges | cmp - onion
        done
    done
}

@test "an edge list passes through with its graphs, times, weights and other columns" {
    equal "$(imported '1 2 3\n2 3 1\n3 1 2\n')" "1 2 3|2 3 1|3 1 2"
    equal "$(imported '1 2 1\n2 3 1\n3 1 1\n4\n')" "1 2 1|2 3 1|3 1 1|4"
    printf 'net;to;from;met;hours;kind\nx;b;a;02.01.2020;1,5;work\ny;c;;;;\n' | sed '$s/c;/;c/' >input
    graph-import --by net --time met --weight hours input >edges
    equal "$(xargs <edges)" "graph source target time weight kind x a b 2020-01-02 1.5 work y c"
    graph-import edges | cut -f 1-3 | cmp - <(cut -f 1-3 edges)
}

@test "formats that cannot be read are refused by name" {
    refuses 1 "this is DOT" graph-import <(printf '// x\nstrict digraph "G" {\na -> b\n}\n')
    refuses 1 "this is GEXF" graph-import <(printf '<?xml version="1.0"?>\n<gexf>\n')
    refuses 1 "this is JSON" graph-import <(printf '{"nodes": [], "links": []}\n')
    refuses 2 "has no columns to name" graph-import --source 1 "$FAULTS/graphs/isolated.mtx"
}

@test "every stage of a pipeline sees the one graph that was read" {
    phasepipe onset "INPUT=$FAULTS/graphs/contacts-tij.txt" TIME=1 events.tsv core.tsv
    equal "$(column nodes out/onset/events.tsv) $(column node out/onset/core.tsv | sort | xargs)" "4 11 12 13 14"
    phasepipe percolation "INPUT=$FAULTS/graphs/two-mode-matrix.csv" threshold.tsv
    equal "$(column nodes out/percolation/threshold.tsv)" 7
}
