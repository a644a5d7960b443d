#!/usr/bin/env bats
# Ranking, rewiring, dismantling and site percolation. protect.c compares them with plain counts.

load ../helpers

@test "graph-rank: each measure on a path with a heavy end" {
    tsv 'source target weight' 'a b 1' 'b c 1' 'c d 1' 'd e 4' 'e d 3' >path.tsv
    ranked() { graph-rank -q "$@" path.tsv | tail -n +2 | cut -f 2,3 | xargs; }
    equal "$(ranked)" "b 2 c 2 d 2 a 1 e 1"
    equal "$(ranked --adaptive)" "b 2 d 2 a 0 c 0 e 0"
    equal "$(ranked --measure strength)" "d 8 e 7 b 2 c 2 a 1"
    equal "$(ranked --measure strength --weight rows --adaptive)" "d 3 b 2 a 0 c 0 e 0"
    equal "$(ranked --measure betweenness)" "c 4 b 3 d 3 a 0 e 0"
    near "$(graph-rank -q --measure eigenvector path.tsv | where rank 1 | column score)" 'sqrt(1 / 3)' 1e-9
    refuses 2 "--adaptive" graph-rank --measure betweenness --adaptive path.tsv
}

@test "graph-rank: sampled betweenness is near the exact, and threads change neither" {
    gen-graph --model barabasi-albert --nodes 1000 >graph.tsv
    total() { graph-rank --measure betweenness "$@" graph.tsv | mlr --tsv stats1 -a sum -f score | column score_sum; }
    exact=$(total)
    near "$(total --samples 300)" "$exact" "0.03 * $exact"
    same_on_threads graph-rank --measure betweenness graph.tsv
}

@test "graph-rewire: every copy keeps each node's degree, and loses the clustering" {
    gen-graph --model watts-strogatz --nodes 300 --degree 6 --runs 2 >graphs.tsv
    printf 'watts-strogatz-1\t999\t\n' >>graphs.tsv
    degrees() { graph-rank "$@" | cut -f 1,3,4 | sort; }
    cmp <(degrees graphs.tsv) <(graph-rewire graphs.tsv | degrees)
    graph-rewire --runs 2 graphs.tsv | graph-stats >copies.tsv
    equal "$(cells graph copies.tsv)" "$(echo watts-strogatz-{1,2}-{1,2})"
    between "$(column clustering copies.tsv | sort -g | tail -n 1)" 0 0.04
    same_in_shards graph-rewire --runs 2 graphs.tsv
    tsv 'source target' 'a b' 'a c' | graph-rewire 2>&1 | grep -q 'little freedom'
}

@test "graph-dismantle: the smallest sets of a star, a path and a clique" {
    equal "$(tsv 'source target' 'a hub' 'b hub' 'c hub' | graph-dismantle | tail -n +2)" "$(tsv '1 hub 0.25')"
    seq 98 | awk '{ print $1, $1 + 1 }' >path.txt
    equal "$(graph-dismantle --cap 9 path.txt | wc -l)" 10
    equal "$(graph-dismantle --cap 99 --objective area path.txt | wc -l)" 1
    equal "$(gen-graph --model regular --nodes 20 --degree 19 | graph-dismantle --cap 0.25 | wc -l)" 16
    same_on_threads graph-dismantle --objective area path.txt
    refuses 2 "neither a count nor a share" graph-dismantle --cap 1.5 path.txt
}

@test "site-percolate: the sizes on a path of three, at random and in order" {
    tsv 'source target' 'a b' 'b c' >path.tsv
    # At phi 1/2 the eight sets have largest clusters of 0 1 1 1 1 2 2 3, and only {a, c} has a second.
    site-percolate --steps 3 --runs 2e4 path.tsv | where phi 0.5 >half.tsv
    near "$(column giant half.tsv)" '11 / 8 / 3' 0.002
    near "$(column second half.tsv)" '1 / 8 / 3' 0.002
    near "$(column susceptibility half.tsv)" 1 1e-9
    tsv 'node rank' 'a 2' 'b 1' >order.tsv
    same_column giant <(site-percolate --order order.tsv --steps 4 path.tsv) <(tsv giant 0 0.3333 0.3333 1) 1e-4
    site-percolate --order order.tsv --summary path.tsv >summary.tsv
    equal "$(cells removed summary.tsv) $(cells removed_se summary.tsv) $(cells threshold summary.tsv)" "1 0 1"
    near "$(column area summary.tsv)" '1 / 9' 1e-12
    equal "$(site-percolate --summary path.tsv | cells threshold)" NA
    refuses 1 "no node 'z'" site-percolate --order <(tsv node z) path.tsv
}

# bats test_tags=slow
@test "site-percolate: the thresholds of theory, which an island does not move" {
    near "$(gen-graph --model lattice --side 200 | site-percolate --summary | column threshold)" 0.5927 0.01
    gen-graph --nodes 5e4 --degree 4 | tail -n +2 >graph.tsv
    awk 'BEGIN { for (i = 6e4; i < 6e4 + 60; i++) for (j = 6e4; j < i; j++) print i "\t" j }' >>graph.tsv
    # The critical window is about n^(-1/3) / degree wide, which is 0.007.
    near "$(site-percolate --summary graph.tsv | column threshold)" 0.25 0.02
    same_on_threads site-percolate --runs 10 graph.tsv
}

# bats test_tags=slow
@test "graph-dismantle: within 2% of the reference on real networks, as site-percolate counts" {
    need_reference
    score() {
        graph-dismantle -q --objective "$2" "$DATA/networks/$1" >order.tsv
        site-percolate -q --order order.tsv --runs 1 --summary "$DATA/networks/$1" | column "$3"
    }
    between "$(score crime.tsv size removed)" 1 '97 * 1.02'
    between "$(score road.tsv size removed)" 1 '131 * 1.02'
    between "$(score hamster.tsv size removed)" 1 '425 * 1.02'
    between "$(score out.opsahl-powergrid size removed)" 1 '244 * 1.02'
    between "$(score road.tsv area area)" 0 '0.0198 * 1.02'
}

# finding VARIABLE=value...
finding() {
    phasepipe protect RUNS=300 "$@" finding.txt >/dev/null && cat out/protect/finding.txt
}

# bats test_tags=slow
@test "protect: the report names the person between two groups, from timed contacts and with an own order" {
    awk 'BEGIN { for (time = 1; time <= 3; time++) for (i = 0; i < 12; i++) {
        for (j = i - i % 6; j < i; j++) print time, "p" i, "p" j
        if (i % 6 < 3) print time, "<nurse>", "p" i } }' >contacts.txt
    printf '%s\n' rank,node 2,p0 1,p5 >mine.csv
    options=(INPUT=contacts.txt READ='--no-header --source 2 --target 3' CAP=6 BUDGET=1 COPIES=2 RUNS=1000)
    phasepipe protect "${options[@]}" RANK=mine.csv DISEASE='--rate 2'
    grep -q '^Removing 1 node (&lt;nurse&gt;) from this network of 13 nodes and 36 edges' out/protect/report.html
    grep -q "rows as its weight, vaccinating 1 node (<nurse>).* ties with that: degree" out/protect/finding.txt
    equal "$(where strategy own out/protect/picks.tsv | cells node)" p5
    equal "$(where strategy own out/protect/vaccination.tsv | cells against_chosen)" worse
    phasepipe protect "${options[@]}" RANK='graph-rank -q --measure eigenvector' own.tsv
    equal "$(column node out/protect/own.tsv | wc -l)" 13
}

# bats test_tags=slow
@test "protect: the first sentence when all nodes are alike, and when nothing is joined" {
    gen-graph --model regular --nodes 20 --degree 19 >clique.tsv
    [[ $(finding INPUT=clique.tsv) == 'In this network of 20 nodes and 190 edges no nodes stand out'* ]]
    seq 150 | awk '{ print 2 * $1, 2 * $1 + 1 }' >pairs.txt
    [[ $(finding INPUT=pairs.txt) == 'This network of 300 nodes and 150 edges is in pieces already'*'little to'* ]]
}
