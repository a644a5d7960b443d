#!/usr/bin/env bats
# Edge lists, generators, measures and onion layers.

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

@test "the published edge lists give their known onions" {
    need_reference
    while read -r file expected; do
        equal "$(onion-decompose "$DATA/networks/$file" | awk 'NR > 1 { arcs += $2; sum += $4
            if ($3 > core) core = $3; if ($4 > layers) layers = $4 }
            END { print NR - 1, arcs / 2, core, layers, sum }')" "$expected"
    done <<'END'
wiki-Vote.txt 7115 100762 53 247 348680
out.opsahl-powergrid 4941 6594 5 28 33939
asoiaf-book1-edges.csv 187 684 11 28 1672
edges_friendship.csv 86 167 3 15 427
END
}

@test "graph-stats gives the known values of a contact network" {
    need_reference
    graph-stats "$DATA/networks/workplace_2013.tsv" >stats
    for pair in nodes=92 edges=755 density=0.1803631 degree_mean=16.41304 degree_variance=57.30766 \
        degree_skewness=0.7714023 clustering=0.3682477 assortativity=-0.05859349 eigenvector_variance=0.002005523; do
        near "$(column "${pair%=*}" stats)" "${pair#*=}" "5e-7 * sqrt((${pair#*=}) ^ 2)"
    done
}

@test "graph-stats finds a lattice's eigenvector, and a directed graph's bow tie" {
    # The eigenvector of an open lattice is a product of two sines.
    near "$(gen-graph --model lattice --side 100 | graph-stats | column eigenvector_variance)" \
        "1e-4 - (2 / 101 * (cos(atan2(1, 0) / 101) / sin(atan2(1, 0) / 101)) ^ 2) ^ 2 / 1e8" 1e-12
    equal "$(gen-graph --model lattice --side 5 --periodic | graph-stats | cut -f 1,2,5,9 | tail -n 1 |
        xargs)" "25 50 0 0"
    equal "$(tsv '1 2' '2 3' '3 2' '3 4' '4 5' '6 5' | graph-stats --directed | cut -f 1-6 | tail -n 1 |
        xargs)" "6 6 2 3 4 5"
}

@test "runs are keyed, draw their settings afresh, and can be joined" {
    gen-graph --model regular --nodes 11..40 --degree 2..5 --runs 30 >a.tsv
    gen-graph --model poisson --degree 1 --nodes 50 --runs 2 >b.tsv
    cat a.tsv b.tsv | graph-stats >stats
    equal "$(column graph stats | sed -n '1p;$p' | xargs)" "regular-1 poisson-2"
    equal "$(head -n 31 stats | column degree_mean | sort -u | xargs)" "2 3 4 5"
    equal "$(column nodes stats | tail -n 1)" 50
    same_in_shards gen-graph --runs 7
    same_in_shards onion-decompose a.tsv
    same_on_threads gen-graph --nodes 3e4
    mv one-thread large.tsv
    same_on_threads graph-stats large.tsv
}

@test "impossible graphs are refused at once" {
    refuses 2 "--nodes: 1e12 is above the limit" gen-graph --nodes 1e12
    refuses 2 "and the limit is" gen-graph --nodes 1e8 --degree 1e4
    refuses 2 "even if the number of nodes is odd" gen-graph --model regular --nodes 9 --degree 3
    refuses 2 "--side is not a setting of --model powerlaw" gen-graph --model powerlaw --side 3
}

@test "onion-sample deals from the innermost layer" {
    tsv 'node layer' 'a 1' 'b 3' 'c 2' 'd 3' 'e 1' >onion
    equal "$(onion-sample --size 2 onion | cut -f 1,2 | tail -n +2 | xargs)" "1 b 1 d 2 c 2 a 3 e"
    equal "$(onion-sample --size 2 --full onion | cells bin)" "1 1 2 2"
    equal "$(onion-sample --size 1 --only 2,4:5 --first 4 onion | cells node)" "d a"
    equal "$(onion-sample --size 1 --spread 2 onion | cells bin)" "1 4"
    equal "$(onion-sample --size 2 --random onion | column node | sort | xargs)" "a b c d e"
}
