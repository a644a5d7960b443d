#!/usr/bin/env bats
# grow-percolate, grow-replay and their pipeline. growth.c compares them with plain searches.

load ../helpers

mean() {
    column "$@" | awk '{ sum += $1 } END { print sum / NR }'
}

@test "grow-percolate: a row per checkpoint and run, the same on any threads and in shards" {
    grow-percolate --nodes 100 --rule hybrid --choices 2,3 --until 1.1 --every 0.5 --motifs >out.tsv
    equal "$(head -n 1 out.tsv | xargs)" "run rule choices density gscc gin gout gbt gscc_damaged \
gin_damaged gout_damaged gbt_damaged yield assortativity degree_sensitivity motifs"
    equal "$(cells density out.tsv) / $(cells run out.tsv)" "0.5 1 1.1 0.5 1 1.1 / 1 1 1 2 2 2"
    equal "$(cells choices out.tsv)" "2 2 2 3 3 3"
    same_on_threads grow-percolate --nodes 300 --runs 4 --until 5
    same_in_shards grow-percolate --nodes 300 --runs 2 --choices 2,3 --summary
}

@test "grow-percolate: the summary is where the curves first pass the threshold" {
    grow-percolate --nodes 1000 --every 0.001 --until 8 >curves.tsv
    grow-percolate --nodes 1000 --until 8 --summary --threshold 0.05 >summary.tsv
    for giant in gscc gin gout_damaged; do
        equal "$(cells $giant summary.tsv)" \
            "$(paste <(column density curves.tsv) <(column $giant curves.tsv) |
                awk '$2 > 0.05 && !done++ { print $1 }')"
    done
    equal "$(grow-percolate --nodes 1000 --until 1 --summary | cells gscc)" NA
}

@test "grow-percolate: the emitted network has the curves' measures, also when replayed" {
    grow=(grow-percolate --nodes 400 --rule sensitivity --until 9 --runs 2)
    "${grow[@]}" --every 9 >last.tsv
    "${grow[@]}" --emit edges >edges.tsv
    "${grow[@]}" --emit nodes >nodes.tsv
    grow-replay --damage nodes.tsv --every 9 edges.tsv >replayed.tsv
    equal "$(cells graph replayed.tsv)" "sensitivity-2-1 sensitivity-2-2"
    for name in density gscc gin gout gbt gout_damaged yield assortativity degree_sensitivity; do
        same_column $name replayed.tsv last.tsv 1e-12
    done
    for name in gin gout gin_damaged gout_damaged; do
        near "$(mean $name nodes.tsv)" "$(mean $name last.tsv)" 1e-6
    done
    equal "$(mean in_degree nodes.tsv) $(mean out_degree nodes.tsv)" "9 9"
}

@test "grow-percolate: the global rule never percolates, and a stuck rule stops with a message" {
    equal "$(grow-percolate --nodes 1000 --choices all | column gscc | sort -u)" 0.001
    run -1 grow-percolate --nodes 10 --choices all --until 9 --every 1
    [[ ${lines[-1]} == *"structure rule can add no further link"* && ${#lines[@]} -ge 4 ]]
    run -1 grow-percolate --nodes 10 --rule hybrid --choices all
    run -1 grow-percolate --nodes 10 --rule sensitivity --choices 1000
    equal "$(grow-percolate --nodes 4 --rule random | column density | tail -n 1)" 3
}

@test "grow-percolate: refuses what cannot be done" {
    refuses 2 "--until: the limit is 9" grow-percolate --nodes 10 --until 10
    refuses 2 "above the limit" grow-percolate --nodes 1e12
    refuses 2 "links, and the limit is" grow-percolate --nodes 1e7 --until 1000
    refuses 2 "more checkpoints than the limit" grow-percolate --nodes 1e7 --every 1e-9
    refuses 2 "do not go together" grow-percolate --emit edges --summary
}

# Above the threshold the giant OUT grows in proportion to the excess density, so two small levels
# extrapolate to it. The tolerance of 4% covers its curvature and the finite size.
# bats test_tags=slow
@test "grow-percolate: the sensitivity rule percolates where theory says" {
    for m in 1 2 3; do
        for level in 0.02 0.04; do
            grow-percolate --nodes 2e5 --rule sensitivity --choices $m --until 5 --runs 3 --summary \
                --every 0.005 --threshold $level >$level.tsv
        done
        for pair in "gout:(2 * $m - 1) / $m ^ 2" "gout_damaged:(4 * $m ^ 2 - 1) / $m ^ 2"; do
            near "$(awk "BEGIN { print 2 * $(mean "${pair%:*}" 0.02.tsv) - $(mean "${pair%:*}" 0.04.tsv) }")" \
                "${pair#*:}" "0.04 * ${pair#*:}"
        done
    done
}

# bats test_tags=slow
@test "grow-percolate: transitions and curves lie within the reference's spread" {
    need_reference
    for pair in random:1 sensitivity:2 sensitivity:3 structure:2 structure:3 hybrid:2 hybrid:3; do
        grow=(grow-percolate --nodes 1e4 --rule "${pair%:*}" --choices "${pair#*:}" --runs 8)
        for table in transitions curves; do
            where N 10000 "$EXPECTED/growth/$table.tsv" | where rule "${pair%:*}" | where m "${pair#*:}" >$table.tsv
        done
        # Four standard errors of the difference between means of 8 and of 30 runs are 1.6 deviations.
        "${grow[@]}" --summary --every 0.01 >summary.tsv
        near "$(mean gscc summary.tsv)" "$(cells GSCC_0.01 transitions.tsv)" \
            "1.6 * $(cells GSCC_0.01_sd transitions.tsv)"
        near "$(mean gout_damaged summary.tsv)" "$(cells GOUTstar_0.01 transitions.tsv)" \
            "1.6 * $(cells GOUTstar_0.01_sd transitions.tsv)"
        "${grow[@]}" --every 2 >ours.tsv
        for density in 2 6 14; do
            where E_N $density curves.tsv >expected.tsv
            where density $density ours.tsv >got.tsv
            for names in gscc:GSCC gout:GOUT gout_damaged:GOUTstar yield:yield \
                assortativity:assort degree_sensitivity:corr_dq; do
                near "$(mean "${names%:*}" got.tsv)" "$(cells "${names#*:}" expected.tsv)" \
                    "1e-4 + 1.6 * $(cells "${names#*:}_sd" expected.tsv)"
            done
        done
    done
}

@test "grow-replay: merges repeats, keeps loops, and can keep only the regulators" {
    tsv 'source target' 'a b' 'b c' 'a b' 'c a' 'c d' 'b b' >edges.tsv
    grow-replay --every 0.25 --motifs edges.tsv >out.tsv
    equal "$(cells links out.tsv) / $(cells gscc out.tsv)" "1 2 3 4 5 / 0.25 0.25 0.75 0.75 0.75"
    equal "$(cells gout out.tsv) / $(cells motifs out.tsv)" "0.5 0.75 0.75 1 1 / NA 0 0 0 0"
    equal "$(grow-replay --regulators --summary edges.tsv | tail -n 1 | cut -f 1,2,4 | xargs)" "3 4 1"
    equal "$(tsv 'source target' 'a b' 'a c' 'b d' 'c d' 'd e' | grow-replay --summary --motifs | cells motifs)" \
        0.333333333333333
    equal "$(tsv 'source target' | grow-replay | wc -l)" 1
    equal "$(printf 'source\ttarget\na\t\n' | grow-replay --summary --regulators | tail -n 1 | xargs)" \
        "0 0 NA NA NA NA NA NA"
}

@test "grow-replay: a link comes with its younger node, and undated nodes last" {
    tsv 'source target' 'a d' 'c a' 'b c' 'a b' >edges.tsv
    tsv 'age_rank gene' '1 a' '2 b' '5 c' 'NA d' '1 stranger' '1 a' >ages.tsv
    grow-replay --ages ages.tsv --every 100 edges.tsv >out.tsv 2>notes
    equal "$(cells age_rank out.tsv) / $(cells links out.tsv)" "2 5 NA / 1 3 4"
    grep -q 'no age for 1 node' notes
    refuses 1 "no age_rank for the node 'a', nor for any other" \
        grow-replay --ages <(tsv 'gene age_rank' 'A 1') edges.tsv
    refuses 1 ":3: column 'rank': this node has 2 here" grow-replay --ages <(tsv 'gene rank' 'a 1' 'a 2') edges.tsv
    refuses 1 "--rank" grow-replay --ages <(tsv 'gene years' 'a 1') edges.tsv
    refuses 1 "no sensitivity for the node 'd'" \
        grow-replay --damage <(tsv 'node sensitivity damaged' 'a 0.1 1') edges.tsv
    refuses 2 "--runs needs --shuffle" grow-replay --runs 2 edges.tsv
}

@test "grow-replay: random orders differ, end alike, and are the same on any threads" {
    grow-percolate --nodes 200 --until 4 --runs 2 --emit edges >edges.tsv
    grow-replay --shuffle --runs 3 --every 2 edges.tsv >out.tsv
    equal "$(where density 2 out.tsv | column assortativity | sort -u | wc -l)" 6
    equal "$(where density 4 out.tsv | column assortativity | sort -u | wc -l)" 2
    same_on_threads grow-replay --shuffle --runs 3 edges.tsv
    same_in_shards grow-replay --shuffle --runs 3 edges.tsv
}

@test "grow-replay: TRRUST gives table 2.1 and the values at the age boundaries" {
    need_reference
    for row in 'human 795 1882 -0.051609' 'mouse 827 2213 -0.010448'; do
        read -r species nodes links assortativity <<<"$row"
        replay=(grow-replay --regulators "$DATA/genes/trrust_rawdata.$species.tsv")
        "${replay[@]}" --summary >whole.tsv
        equal "$(cells nodes whole.tsv) $(cells links whole.tsv)" "$nodes $links"
        near "$(cells assortativity whole.tsv)" "$assortativity" 5e-7
        where species "$species" "$EXPECTED/growth/ancestral_classes.tsv" | sed 's/nan$/NA/' >expected.tsv
        # The reference leaves out the mouse's first boundary, which has a single link.
        "${replay[@]}" --ages "$DATA/genes/gene_ages.$species.tsv" --every 100 | awk '$4 != 1' >ours.tsv
        same_column links ours.tsv expected.tsv 0
        same_column assortativity ours.tsv expected.tsv 5e-6
    done
}

# bats test_tags=slow
@test "growth: the report on its sample, and on a network with ages" {
    small=(NODES=500 RUNS=2 ORDERS=3)
    phasepipe growth "${small[@]}"
    equal "$(grep -c '<svg' out/growth/report.html)" 6
    between "$(where rule random out/growth/transitions.tsv | cells gscc)" 0.5 1.5
    grow-percolate --nodes 100 --until 3 --emit edges | cut -f 2,3 >edges.tsv
    seq 0 89 | awk 'BEGIN { print "gene,age_rank" } { print $1 "," $1 % 4 + 1 }' >ages.csv
    equal "$(stages_run growth "${small[@]}" INPUT=edges.tsv AGES=ages.csv)" \
        "dips.tsv network.tsv ordered.tsv orders.svg orders.tsv replayed.txt report.html shuffled.tsv whole.tsv"
    grep -q 'Your network of 100 nodes and 300 links, replayed in ancestral order' out/growth/report.html
}

# bats test_tags=slow
@test "growth: the first sentence for a history, for a random order, and for links that have no assortativity" {
    sentence() { phasepipe growth "$@" ORDERS=39 replayed.txt >/dev/null && cat out/growth/replayed.txt; }
    [[ $(sentence) == 'The network of 800 nodes and 4000 links, replayed in file order, dips deeper'* ]]
    grow-percolate --rule random --nodes 100 --until 3 --emit edges | awk '{ print NR % 2, $2, $3 }' >links.txt
    columns='READ=--header --source source --target target'
    [[ $(sentence INPUT=links.txt "$columns") == *'300 links, replayed in file order, shows no dip'* ]]
    grow-percolate --nodes 100 --until 3 --emit edges | mlr --tsv sort -n source >sorted.tsv
    [[ $(sentence INPUT=sorted.tsv) == *'The file is sorted by source'* ]]
    seq 20 | sed 's/^/0 /' >star.txt
    [[ $(sentence INPUT=star.txt) == 'Your network of 21 nodes and 20 links has no assortativity to follow'* ]]
}

# bats test_tags=slow
@test "growth: a dip is claimed at its stated rates" {
    "$ROOT/tests/validate.sh" "$PHASEPIPE_BIN/.." quick growth
}
