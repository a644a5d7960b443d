#!/usr/bin/env bats
# Generators, measures and onion layers.

load ../helpers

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
    equal "$(tsv 'node degree' 'a 1' 'b 3' 'c 2' | onion-sample --order degree --size 2 | cells node)" "b c a"
    equal "$(onion-sample --size 1 --spread 2 onion | cells bin)" "1 4"
    equal "$(onion-sample --size 2 --random onion | column node | sort | xargs)" "a b c d e"
}
