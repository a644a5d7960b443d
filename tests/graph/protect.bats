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
