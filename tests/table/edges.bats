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

# edges TEXT [OPTION...]: what graph-import makes of the text, on one line.
edges() {
    printf '%b' "$1" >input
    graph-import "${@:2}" input | xargs
}

@test "a comment that names the columns is the header, and a sentence is not" {
    for text in '# source, target, weight\n0,1,5\n1,2,1\n' '#node1\tnode2\tweight\n0\t1\t5\n1\t2\t1\n' \
        '# my net\n% weight to from\n5 1 0\n1 2 1\n' '# a b weight\n#\n0\t1\t5\n1\t2\t1\n'; do
        equal "$(edges "$text" 2>notes)" "source target weight 0 1 5 1 2 1"
        equal "$(cat notes)" ""
    done
    equal "$(edges '#node1\tnode2\tscore\nA\tB\t0.9\n')" "source target score A B 0.9"
    equal "$(edges '# u v w\n0 1 5\n' --source 2 --target 1 --weight 3)" "source target weight 1 0 5"
    for comment in '# time stamped edges' '# my test graph' '# graph with weight' '% 2 3 3' '# from here to'; do
        equal "$(edges "$comment\n0 1 5\n1 2 1\n")" "source target 3 0 1 5 1 2 1"
    done
    equal "$(edges '# old, names\nfrom,to\na,b\n')" "source target a b"
}

@test "a column Source that may name databases is refused" {
    for text in 'TF,Target,Source\nA,B,KEGG\nB,C,KEGG\n' 'Source,TF,Target\nKEGG,A,B\nKEGG,B,C\n' \
        'Source,TF,Target\nKEGG,A,X\nKEGG,B,Y\n'; do
        refuses 1 "give --source TF or --source Source" graph-stats <(printf '%b' "$text")
    done
    equal "$(edges 'TF,Target,Source\nA,B,KEGG\n' --source TF)" "source target A B"
    equal "$(degrees 'kind,source,target\nx,a,X\nx,b,X\n')" "a:1 X:2 b:1"
    equal "$(degrees 'source,kind,target\na,x,X\nb,x,X\n')" "a:1 X:2 b:1"
}

@test "names that differ as source and target do give the direction, but choose no columns" {
    for header in target_id,source_id to_node,from_node NodeTo,NodeFrom end_station,start_station; do
        equal "$(edges "$header\n1,2\n1,3\n")" "source target 2 1 3 1"
    done
    equal "$(edges 'a,b,from_year,to_year\n1,2,1990,1995\n')" "source target from_year to_year 1 2 1990 1995"
    refuses 1 "--source from_node --target to_node" graph-stats <(printf 'id,to_node,from_node\n1,7,8\n2,8,9\n')
}

@test "a second column with a twin is refused" {
    printf 'key,code1,name1,code2\n1,1,A,2\n1,1,A,3\n2,2,B,3\n' >input
    refuses 1 "--source code1 --target code2" graph-stats input
    equal "$(degrees 'c0,c1,c2\n1,2,2\n2,3,3\n')" "1:1 2:2 3:1"
}

@test "a first row that counts the nodes and edges is refused until an option settles it" {
    for text in '4 3\n0 1\n1 2\n2 3\n' '9 2\n1 2\n2 3\n' '3 3 2\n1 2 5\n2 3 5\n' '3\n2\n1 2\n2 3\n' \
        '3 2\na b\nb c\n'; do
        refuses 1 "or the counts of nodes and edges" graph-stats <(printf '%b' "$text")
    done
    equal "$(degrees '4 3\n0 1\n1 2\n2 3\n' --header)" "0:1 1:2 2:2 3:1"
    equal "$(degrees '3 2\n1 2\n1 3\n' --no-header)" "3:2 2:2 1:2"
    equal "$(degrees '1 2\n2 3\n3 4\n')" "1:1 2:2 3:2 4:1"
}

@test "matrices of counts, with any columns of names, are no edge lists" {
    for text in '3 0 3 1 0 0 12\n3 12 1 12 12 0 0\n0 1 12 0 0 12 12\n0 12 1 0 12 3 1\n' \
        'genus,species,a,b,c,d\nG,x,1,0,4,0\nG,y,4,0,1,0\nH,z,1,4,4,0\n' \
        'no,name,1,2,3,4\n1,x,0,0,1,1\n2,y,1,1,1,1\n3,z,1,0,1,1\n' 'Prey,cod,seal\nherring,2,1\ncod,0,3\nkrill,5,0\n' \
        'site,a,b,c,d\nw,5,6,9,4\nx,7,5,4,8\ny,9,4,6,5\nz,4,8,7,6\n' 'a,b,c\n0,1,0\n1,0,1\n0,1,0\n'; do
        refuses 1 "--format matrix, or give --source and --target" graph-stats <(printf '%b' "$text")
    done
    printf 'Prey,cod,seal\nherring,1,1\ncod,0,1\nkrill,1,0\n' >diet
    refuses 1 "--format matrix" graph-import diet
    equal "$(graph-import --format matrix diet | graph-stats | column edges)" 4
}

@test "edge lists with many columns of numbers are no matrices" {
    for prefixes in ': ' 'u:i'; do
        seq 0 59 | awk -v p="$prefixes" 'BEGIN { split(p, s, ":") }
            { print s[1] int($1 / 3), s[2] 100 + $1 % 7, $1 % 2, 0, $1 % 3, 0, 1, $1 % 5, 0 }' >input
        equal "$(graph-stats --no-header input | column edges) $(graph-stats input | column edges)" "60 60"
    done
    equal "$(degrees 'parent,child,a,b,c,d\nr,x,0,0,1,2\nr,y,0,3,0,0\nx,z,1,0,0,0\n')" "r:2 x:2 y:1 z:1"
}

@test "LGL, TGF, DIMACS and multiline adjacency lists are named, and comments between edges are not" {
    while IFS='|' read -r name text; do
        for tool in graph-stats graph-import; do
            refuses 1 "$name" "$tool" <(printf '%b' "$text")
        done
    done <<'END'
--format lgl|# a\nb 1\nc 2\n# b\nc 1\n
TGF|1 ann\n2 bo\n3 cy\n#\n1 2\n2 3\n
DIMACS|c a graph\np edge 3 2\ne 1 2\ne 2 3\n
DIMACS|p sp 3 2\na 1 2 4\na 2 3 5\n
multiline adjacency|# made by networkx\na 1\nb {}\nb 1\nc {'weight': 2}\nc 0\n
END
    for text in '# train\n1 2\n# test\n2 3\n' '1 2\n#\n2 3\n'; do
        equal "$(degrees "$text")" "1:1 2:2 3:1"
    done
}
