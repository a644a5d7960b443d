#!/usr/bin/env bats
# Outbreaks on contact networks.

load ../helpers

# mean CONDITION VALUE: over the rows of standard input, where c["name"] is a cell.
mean() {
    awk -F '\t' 'NR == 1 { split($0, names); next } { for (i in names) c[names[i]] = $i }
        '"$1"' { sum += '"$2"'; count++ } END { print sum / count }'
}

# major_outbreaks SIZE PROBABILITY OPTION of gen-graph...
major_outbreaks() {
    gen-graph -q --nodes 1e4 "${@:3}" | sir-network --rate 1 --gamma 1 --runs 4000 --summary >runs.tsv
    near "$(mean 'c["final_size"] > 1000' 'c["final_size"] / 1e4' <runs.tsv)" "$1" 0.005
    near "$(mean 1 'c["final_size"] > 1000' <runs.tsv)" "$2" 0.03
}

# bats test_tags=slow
@test "major outbreaks have the size and the probability of theory" {
    major_outbreaks 0.892645 0.734687 --model poisson --degree 5
    major_outbreaks 0.854102 0.662742 --model regular --degree 4
}

@test "sizes on a triangle and times on a pair are exact" {
    tsv 'source target' 'a b' 'b c' 'c a' | sir-network --rate 1 --runs 4e4 --summary >runs.tsv
    near "$(mean 1 'c["final_size"] == 1' <runs.tsv)" "1 / 3" 0.01
    near "$(mean 1 'c["final_size"] == 2' <runs.tsv)" "1 / 6" 0.01
    near "$(mean 1 'c["final_size"] == 3' <runs.tsv)" "1 / 2" 0.01
    # The first event takes 2.5. With chance 3/4 it is an infection, and both recover in 15 more.
    tsv 'source target' 'a b' | sir-network --rate 0.3 --gamma 0.1 --runs 4e4 --summary >runs.tsv
    near "$(mean 1 'c["duration"]' <runs.tsv)" 13.75 0.25
    near "$(mean 'c["peak"] == 2' 'c["peak_time"]' <runs.tsv)" 2.5 0.06
}

@test "surveillance adds up, and rates follow from R0" {
    gen-graph --model regular --degree 4 --nodes 300 --runs 2 >graphs.tsv
    options=(--r0 1.2..2.3 --gamma 0.25..0.67 --initial 3..5 --immune 0.1 --runs 5 graphs.tsv)
    sir-network "${options[@]}" >rows.tsv
    sir-network --summary "${options[@]}" >summary.tsv
    equal "$(mean 1 'c["S"] + c["I"] + c["R"] == 300' <rows.tsv)" 1
    equal "$(where time 0 rows.tsv | column R | sort -u)" 30
    equal "$(mlr --tsv stats1 -a sum -f new -g graph,run rows.tsv | cells new_sum)" "$(cells final_size summary.tsv)"
    equal "$(column r0 summary.tsv | sort -u | wc -l)" 10
    equal "$(mean 1 'c["r0"] > 1.2 && c["r0"] < 2.3' <summary.tsv)" 1
    equal "$(sir-network --r0 2 --gamma 0.5 --until 1 --every 0.5 graphs.tsv | cells rate)" "1 1 1 1 1 1"
    same_on_threads sir-network "${options[@]}"
    same_in_shards sir-network "${options[@]}"
    refuses 1 "only an R0 below 3" sir-network --r0 2..3 graphs.tsv
}

@test "first cases and the immune can be named, and arcs have a direction" {
    tsv 'source target' '1 2' '2 3' '3 4' '4 5' >path.tsv
    size() { sir-network --rate 1e9 --summary "$@" path.tsv | cells final_size; }
    equal "$(size --initial 4, --directed)" 2
    equal "$(size --initial 1, --immune 4,)" 3
    tsv node 2 4 >vaccinated.tsv
    equal "$(size --initial 1,5 --immune @vaccinated.tsv)" 2
    equal "$(size --initial 3, --immune 4 --runs 3)" "1 1 1"
    equal "$(tsv 'source target' | sir-network --rate 1 | wc -l)" 1
    refuses 2 "node '2' is both" sir-network --rate 1 --initial 2, --immune 2,3 path.tsv
    refuses 1 "no node 'x'" sir-network --rate 1 --initial x path.tsv
    refuses 1 "more than the 5 nodes" sir-network --rate 1 --initial 3 --immune 3 path.tsv
    refuses 2 "give --rate or --r0" sir-network path.tsv
}
