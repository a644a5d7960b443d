#!/usr/bin/env bats
# sync-contagion and its pipeline. sync.c compares a step with sums over all pairs.

load ../helpers

mean() {
    column "$@" | awk '{ sum += $1 } END { print sum / NR }'
}

@test "sync-contagion: the series, the histograms and the summary tell of the same run" {
    run_of=(sync-contagion --agents 500 --steps 200 --transmission 0.3)
    "${run_of[@]}" >series.tsv
    "${run_of[@]}" --summary >summary.tsv
    "${run_of[@]}" --emit angles --bins 360 --every 200 | where time 200 >angles.tsv
    equal "$(head -n 1 series.tsv | xargs)" \
        "run time S I R coherence angle coherence_infected angle_infected coherence_rest angle_rest"
    awk 'NR > 1 && (($3 + $4 + $5 - 1) ^ 2 > 1e-20 || NR > 2 && ($3 > s || $5 < r)) { exit 1 }
        { s = $3; r = $5 }' series.tsv
    equal "$(cells peak_infected summary.tsv)" "$(column I series.tsv | sort -g | tail -n 1)"
    near "$(awk 'NR == 2 { print cos($11) }' series.tsv)" -1 0.001
    near "$(awk 'NR > 1 { sum += cos($3) * $4 } END { print sum }' angles.tsv)" \
        "$(awk 'END { print $6 * cos($7) }' series.tsv)" 0.01
}

@test "sync-contagion: every combination gets its run, the same on any threads and in shards" {
    grid=(sync-contagion --agents 100 --steps 20 --burn-in 20 --coupling '0,0.5' --transmission 0:1:0.5)
    "${grid[@]}" --every 100 | where time 20 >out.tsv
    equal "$(cells run out.tsv) / $(cells coupling out.tsv)" "1 2 3 4 5 6 / 0 0 0 0.5 0.5 0.5"
    equal "$(cells transmission out.tsv)" "0 0.5 1 0 0.5 1"
    same_on_threads "${grid[@]}" --runs 2
    same_in_shards "${grid[@]}" --summary
    same_on_threads sync-contagion --agents 40000 --steps 5 --burn-in 5
    refuses 2 "runs, and the limit is" sync-contagion --coupling 0:1:1e-5 --noise 0:1:1e-5
}

@test "sync-contagion: the extremes of its parameters" {
    equal "$(sync-contagion --agents 1 --seeding 1 --recovery 1 --steps 1 | cells I)" "1 0"
    equal "$(sync-contagion --agents 9 --seeding 0 --steps 1 | cells coherence_infected)" "NA NA"
    # Without noise all point away from the target, and so refuse the infection.
    sync-contagion --agents 1000 --noise 0 --seeding 0.5 --transmission 1 --recovery 0 --steps 1 >out.tsv
    equal "$(column I out.tsv | uniq | wc -l)" 1
    near "$(column R out.tsv | tail -n 1)" 0.25 0.06
}

@test "sync-contagion: each class by its definition" {
    sync-contagion --agents 300 --noise 0.1745 --coupling 0.02,0.1,0.4 --transmission 0,0.3,0.9 \
        --runs 5 --pinned --summary >out.tsv
    equal "$(column class out.tsv | sort -u | xargs)" "full infectionless none partial temporary"
    paste <(column transmission out.tsv) <(column acceptance out.tsv) <(column coupling out.tsv) \
        <(column final_angle out.tsv) <(column final_coherence out.tsv) |
        awk '{ print ($1 * $2 < 0.01 ? "infectionless" : $3 < 0.0307 ? "temporary" : \
            $5 < 0.5 ? "incoherent" : $4 < 1 / 6 ? "full" : $4 > 5 / 6 ? "none" : "partial") }' |
        cmp - <(column class out.tsv)
}

@test "sync-contagion: pinned agents keep to the target, and others drift" {
    drift() {
        sync-contagion --agents 100 --seeding 1 --recovery 0 --burn-in 0 --runs 20 --summary "$@" | mean final_angle
    }
    between "$(drift --pinned)" 0 0.03
    between "$(drift)" 0.2 0.7
}

# A uniform crowd accepts with probability 1 - sqrt(2 pi) / 12, so at first I grows as in plain SIR.
@test "sync-contagion: without coupling, one step follows the rates" {
    sync-contagion --agents 1e6 --coupling 0 --seeding 0.2 --transmission 0.5 --recovery 0.1 \
        --burn-in 0 --steps 1 | where time 1 >out.tsv
    near "$(cells S out.tsv)" '0.8 - 0.08' 0.002
    near "$(cells I out.tsv)" '0.18 + 0.08 * (1 - 2.506628 / 12)' 0.002
    near "$(cells coherence_infected out.tsv)" 'exp(-0.5236 ^ 2 / 2)' 0.002
}

@test "sync-contagion: on a graph, infection follows the edges" {
    tsv 'graph source target' 'g a b' 'g c ' 'h a ' 'h b ' >graphs.tsv
    sync-contagion --graph graphs.tsv --coupling 0 --seeding 0.5 --transmission 1 --recovery 0 \
        --runs 30 --steps 1 >out.tsv
    same_column S <(where graph h out.tsv | where time 0) <(where graph h out.tsv | where time 1) 0
    between "$(where graph g out.tsv | where time 1 | mean S)" \
        0.1 "$(where graph g out.tsv | where time 0 | mean S) - 0.05"
    gen-graph --nodes 40000 >large.tsv
    same_on_threads sync-contagion --graph large.tsv --steps 3 --burn-in 3
    refuses 2 "do not go together" sync-contagion --graph graphs.tsv --agents 5
}

# bats test_tags=slow
@test "sync-contagion: a complete graph agrees with the mixed model" {
    awk 'BEGIN { for (i = 0; i < 150; i++) for (j = 0; j < i; j++) print i, j }' >complete.txt
    options=(--seeding 0.1 --transmission 0.2 --steps 150 --burn-in 50 --runs 300 --summary)
    sync-contagion --graph complete.txt "${options[@]}" >graph.tsv
    sync-contagion --agents 150 "${options[@]}" --seed 2 >mixed.tsv
    for name in acceptance peak_infected peak_cosine final_angle final_coherence; do
        error=$(column $name mixed.tsv |
            awk '{ a += $1; b += $1 * $1 } END { print sqrt(2 * (b / NR - (a / NR) ^ 2) / NR) }')
        near "$(mean $name graph.tsv)" "$(mean $name mixed.tsv)" "4 * $error"
    done
}

# bats test_tags=slow
@test "sync-contagion: the peaks of figure 3.6, and the critical coupling" {
    sync-contagion --coupling 0.1,0.5 --runs 10 --summary >out.tsv
    near "$(where coupling 0.1 out.tsv | mean peak_infected)" 0.517 0.006
    near "$(where coupling 0.1 out.tsv | mean peak_cosine)" 0.537 0.022
    near "$(where coupling 0.5 out.tsv | mean peak_infected)" 0.44 0.03
    near "$(where coupling 0.5 out.tsv | mean peak_cosine)" 0.799 0.018
    near "$(column critical_coupling out.tsv | head -n 1)" 0.2938 5e-5
    # At 0.95, 1.05 and 1.2 times that.
    for pair in 0.2791:0.03 0.3085:0.28 0.3526:0.52; do
        near "$(sync-contagion --coupling "${pair%:*}" --seeding 0 --burn-in 2000 --runs 4 | mean coherence)" \
            "${pair#*:}" 0.02
    done
}

# bats test_tags=slow
@test "sync: the report on its sample, and on a graph" {
    small=(MAP_COUPLING=0:1:0.5 MAP_TRANSMISSION=0:1:0.5 RUNS=2)
    phasepipe sync "${small[@]}"
    equal "$(grep -c '<svg' out/sync/report.html)" 4
    grep -q 'At coupling 0.1 the infection peaks at 5[0-9]% and aligns the crowd only' out/sync/report.html
    equal "$(where transmission 0 out/sync/cells.tsv | column class | sort -u)" infectionless
    gen-graph --nodes 100 >graph.tsv
    phasepipe sync "${small[@]}" INPUT=graph.tsv
    equal "$(column agents out/sync/grid.tsv | sort -u)" 100
}

# bats test_tags=slow
@test "sync: the first sentence when no infection spreads, and for a network that cannot align" {
    sentence() {
        phasepipe sync AGENTS=300 MAP_AGENTS=300 MAP_COUPLING=0.5,1 MAP_NOISE=0.3 "$@" finding.txt >/dev/null
        cat out/sync/finding.txt
    }
    [[ $(sentence MAP_TRANSMISSION=0) == 'An infection turns a crowd of 300 agents for good at none of the 2 '* ]]
    seq 400 | awk 'BEGIN { print "year,a,b" } { print 2000 + $1 % 3 "," $1 "," $1 % 400 + 1 }' >ring.csv
    sentence MAP_TRANSMISSION=0.5 INPUT=ring.csv READ='--source a --target b' >ring.txt
    [[ $(<ring.txt) == 'This crowd of 400 agents holds no common direction'* && $(<ring.txt) != *'for good'* ]]
}

# bats test_tags=slow
@test "sync: classes are given at their stated rates" {
    "$ROOT/tests/validate.sh" "$PHASEPIPE_BIN/.." quick sync
}
