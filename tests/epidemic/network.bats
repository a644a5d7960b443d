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

@test "weights multiply the rate, and the rows of a pair add up" {
    tsv 'source target seconds' 'a b 20' 'b a 40' 'b c 0' 'a a 5' >contacts.tsv
    sizes() { sir-network -q --initial a --runs 2e4 --summary "$@" contacts.tsv | mean 1 'c["final_size"]'; }
    near "$(sizes --weight seconds --rate 0.05)" "1 + 3 / 4" 0.012
    near "$(sizes --weight rows --rate 1 --immune c)" "1 + 2 / 3" 0.013
    near "$(sizes --weight seconds --rate 0.05 --directed)" "1 + 1 / 2" 0.014
    # On a path with chances 1/2 and 3/4, R0 = 2 (1/2) (3/4) / (2 (1/2 + 3/4)).
    tsv 'source target w' 'a b 1' 'b c 3' >path.tsv
    near "$(sir-network --weight w --rate 2 --gamma 2 --summary path.tsv | column r0)" 0.3 1e-12
    near "$(sir-network --weight w --r0 0.3 --gamma 2 --summary path.tsv | column rate)" 2 1e-9
    sir-network --rate 1 contacts.tsv 2>&1 >/dev/null | grep -q seconds
    refuses 1 "every edge needs a weight" sir-network --rate 1 --weight w <(tsv 'source target w' 'a b NA')
    refuses 1 "every edge needs a weight" sir-network --rate 1 --weight w <(tsv 'source target w' 'a b -1')
    refuses 2 "holds nodes" sir-network --rate 1 --weight source path.tsv
}

@test "with a latent period and waning, the rows, the summary and the trace tell of the same runs" {
    gen-graph --model regular --degree 4 --nodes 200 >graph.tsv
    for disease in '--latent 2' '--latent 0.5 --waning 0.3' '--latent 0 --waning inf'; do
        read -ra options <<<"$disease --rate 1 --initial 4 --immune 10 --runs 3 --until 8 graph.tsv"
        sir-network "${options[@]}" >rows.tsv
        equal "$(mean 1 'c["S"] + c["E"] + c["I"] + c["R"] == 200 && c["R"] >= 10' <rows.tsv)" 1
        sizes=$(mlr --tsv stats1 -a sum -f new -g run rows.tsv | cells new_sum)
        equal "$(sir-network --summary "${options[@]}" | cells final_size)" "$sizes"
        equal "$(sir-trace "${options[@]}" | mlr --tsv count -g run | cells count)" "$sizes"
        same_on_threads sir-trace "${options[@]}"
    done
    equal "$(column R rows.tsv | sort -u) $(sir-network --summary "${options[@]}" | cells duration)" "10 NA NA NA"
    cmp <(sir-trace --first 9 "${options[@]}") <(sir-trace "${options[@]}" | mlr --tsv head -n 9 -g run)
    refuses 2 "--waning needs --until" sir-network --rate 1 --waning 1 graph.tsv
}

@test "the bridge between two cliques is vaccinated, in each graph of a file" {
    awk 'BEGIN { print "graph\tsource\ttarget"; for (g = 1; g <= 2; g++) for (i = 0; i < 12; i++) {
        for (j = i - i % 6; j < i; j++) print g "\t" i "\t" j
        if (i % 6 < 3) print g "\tbridge" g "\t" i } }' >cliques.tsv
    sir-vaccinate --rate 1e6 --budget 1 cliques.tsv >chosen.tsv
    equal "$(cells node chosen.tsv)" "bridge1 bridge2"
    equal "$(sir-network --rate 1e9 --immune @chosen.tsv --runs 2 --summary cliques.tsv | cells final_size)" "6 6 6 6"
    equal "$(sir-vaccinate --rate 0 --budget 99 --runs 5 cliques.tsv | wc -l)" 27
    refuses 2 "neither a count nor a share" sir-vaccinate --rate 1 --budget 2.5 cliques.tsv
}

@test "sentinels are the centres of stars, the largest first" {
    awk 'BEGIN { for (i = 0; i < 30; i++) print (i < 5 ? "small" : i < 15 ? "middle" : "large") "\tleaf" i }' >stars.tsv
    equal "$(sir-sentinels --no-header --rate 3 --budget 3 stars.tsv | cells node)" "large middle small"
}

# The bounds are those of an independent program, plus 5% for its sampling error and ours.
# bats test_tags=slow
@test "vaccination and sentinels reach the reference's figures in the school, on fresh outbreaks" {
    need_reference
    school=(--weight weight --rate 0.000115 "$DATA/networks/school_weighted.tsv")
    sir-vaccinate --budget 0.1 "${school[@]}" >chosen.tsv
    between "$(sir-network --immune @chosen.tsv --runs 1e4 --summary "${school[@]}" |
        mean 1 'c["final_size"]')" 1 '31.2 * 1.05'
    sir-sentinels "${school[@]}" >chosen.tsv
    between "$(sir-trace --first 100 --runs 5000 "${school[@]}" | awk 'NR == FNR { watched[$2]; next }
        $3 in watched { seen[$1] } !($1 in seen) { cases++ } END { print cases / 5000 }' chosen.tsv -)" 0 '4.8 * 1.05'
}
