#!/usr/bin/env bats
# Percolation, and learning its transition.

load ../helpers

mean() {
    awk '{ sum += $1 } END { print sum / NR }'
}

@test "bond percolation on a triangle follows the exact law" {
    # Every sweep is the same, so the binomial weights alone give the answer.
    tsv '1 2' '2 3' '3 1' | bond-percolate --steps 5 | where phi 0.25 >row
    near "$(column giant row)" "(27 + 2 * 27 + 3 * 10) / 64 / 3" 1e-14
    near "$(column second row)" "54 / 64 / 3" 1e-14
}

@test "thresholds and giant clusters agree with theory" {
    near "$(gen-graph --model lattice | bond-percolate --summary | column threshold)" 0.493 0.02
    gen-graph --nodes 2e4 --degree 4 >graph.tsv
    near "$(bond-percolate --summary --runs 30 graph.tsv | column threshold)" 0.25 0.02
    # At mean degree 2, S = 1 - exp(-2 S) and the other clusters have the mean size 1 / (1 - 2 (1 - S)).
    bond-percolate --phi 0.5:0.5 --steps 1 --runs 30 graph.tsv >row
    near "$(column giant row)" 0.7968 0.015
    near "$(column susceptibility row)" 1.6846 0.08
}

@test "islands and second towns do not move the threshold" {
    threshold() { bond-percolate --summary --runs 300 "$FAULTS/verdicts/$1.tsv" | column threshold; }
    near "$(threshold one-component)" 0.113 0.01
    equal "$(threshold two-components)" "$(threshold one-component)"
    near "$(threshold two-towns)" 0.105 0.01
    # One order of the links is far noisier, so this takes the mean of eight.
    for file in two-components two-towns; do
        near "$(awk -v OFS='\t' 'NR == 1 { print "graph", $0, "time"; srand(1); next }
            { for (run = 0; run < 8; run++) print run, $0, rand() }' "$FAULTS/verdicts/$file.tsv" |
            time-percolate --summary | column threshold | mean)" 0.11 0.02
    done
}

@test "there is no threshold in a subcritical graph, a star, a ring, a tree or many households" {
    gen-graph --degree 0.6 --nodes 5000 >subcritical
    gen-graph --model watts-strogatz --degree 2 --rewire 0 >ring
    gen-graph --model barabasi-albert --links 1 >tree
    awk 'BEGIN { print "source\ttarget"; for (a = 0; a < 800; a++) for (b = a + 1; b % 8; b++) print a "\t" b }' >homes
    for file in subcritical ring tree homes "$FAULTS/verdicts/star.tsv"; do
        equal "$(bond-percolate --summary "$file" 2>notes | cut -f 4,5 | tail -n 1 | xargs)" "NA NA"
        grep -q "nothing percolates" notes
        equal "$(awk -F '\t' '{ print $1 "\t" $2 "\t" (NR > 1 ? NR * 37 % 101 : "time") }' "$file" |
            time-percolate --summary | column threshold)" NA
    done
}

@test "the order of links that share a time changes no threshold" {
    gen-graph --nodes 150 --runs 40 | awk '{ print $0 "\t" (NR > 1 ? int(rand() * 25) : "time") }' >links
    time-percolate -q --summary links | sort >expected
    between "$(grep -vc NA expected)" 30 41
    { head -n 1 links && tail -n +2 links | shuf --random-source=links; } | time-percolate -q --summary | sort |
        cmp - expected
}

@test "states are independent or nested, and do not depend on threads" {
    gen-graph --model lattice --side 20 >graph.tsv
    onion-decompose graph.tsv | onion-sample --size 30 --only 1,14 >bins.tsv
    same_on_threads bond-percolate --bins bins.tsv --steps 400 graph.tsv
    equal "$(where bin 1 one-thread | sed -n '2p;$p' | cut -f 2-5 | xargs)" "0 0 0 0 1 1 1 1"
    equal "$(where bin 14 one-thread | tail -n 1 | cut -f 13,14 | xargs)" "1 NA"
    late() { where bin 1 | awk '$2 > 0.6' | column x1 | uniq | wc -l; }
    between "$(late <one-thread)" 5 400
    between "$(bond-percolate --nested --bins bins.tsv --steps 400 graph.tsv | late)" 1 2
    same_on_threads bond-percolate graph.tsv
    tsv 'bin node' '1 nowhere' >bins.tsv
    run -1 bond-percolate --bins bins.tsv graph.tsv
    [[ $output == *"bins.tsv:2: column 'node': 'nowhere' is not a node"* ]]
}

@test "time-percolate follows timed edges and timed nodes" {
    tsv 'source target time' 'a b 1' 'c d 2' 'b c 4' 'd e NA' 'b a 3' >links
    equal "$(time-percolate links | cut -f 1-3 | tail -n +2 | xargs)" "1 0.4 0.2 2 0.4 0.4 3 0.4 0.4 4 0.8 0.2"
    equal "$(time-percolate --summary --share 0.5 links | tail -n 1 | xargs)" "5 3 NA 4"
    equal "$( (cat links && tsv 'a c 5' 'a d 6') | time-percolate --summary | column threshold)" 2
    tsv 'region population' 'a 10' 'b 10' 'c 100' 'd 10' >people
    tsv 'region date cases' {a,b,c,d}' 2020-03-0'{1,2,3}' 2' | covid-onset --population people --per-head 0.3 >onsets
    equal "$(cells time onsets)" "2020-03-02 2020-03-02 NA 2020-03-02"
    tsv 'bin node' 'x a' 'x d' >bins
    equal "$(time-percolate --node-times onsets --from 2020-03-01 --bins bins links | tail -n +2 | xargs)" \
        "x 2020-03-01 0 0 0 x 2020-03-02 1 1 0"
}

@test "time-percolate keeps the time of day" {
    printf '%s\n' a,b,when 1,2,2020-03-01T08:30 '3,4,2020-03-01 9:15:30 PM' 2,3,2020-03-02T01:00+02:00 \
        1,{3,4},2020-03-03 >links
    equal "$(time-percolate --time when --summary --share 1 links | cut -f 3,4 | tail -n 1 | xargs)" \
        "2020-03-01T21:15:30 2020-03-01T23:00:00"
}

# bats test_tags=slow
@test "lattices and power laws give the known accuracies and estimates, over eight seeds" {
    while read -r model threshold innermost random estimate; do
        gen-graph --model "$model" --runs 8 >graphs.tsv
        onion-decompose graphs.tsv >onion.tsv
        onion-sample --first 1 onion.tsv >core.tsv
        onion-sample --first 1 --random onion.tsv >random.tsv
        accuracy() { bond-percolate --bins "$1" --steps 200 graphs.tsv | tsne-kmeans --noise 0.01 | cluster-score |
            column accuracy | mean; }
        near "$(bond-percolate --summary graphs.tsv | column threshold | mean)" "$threshold" 0.03
        near "$(accuracy core.tsv)" "$innermost" 0.03
        near "$(accuracy random.tsv)" "$random" 0.03
        bond-percolate --bins core.tsv --steps 1000 graphs.tsv | confusion-score --summary >estimates.tsv
        near "$(column estimate estimates.tsv | mean)" "$estimate" 0.03
        equal "$(column verdict estimates.tsv | uniq)" transition
    done <<'END'
lattice .493 .949 .973 .488
powerlaw .202 .973 .811 .219
END
}

# bats test_tags=slow
@test "onset: a day's flights connect after two hours" {
    need_reference
    # shellcheck disable=SC2016  # Miller's variables
    local time='$time = $arr_min_et - 450' flown='$cancelled == 0 && $dep_min_et >= 450 && $time <= 1100'
    phasepipe onset "INPUT=$DATA/networks/flights-2015-01-02.tsv" FROM=1 TO=1100 \
        'CLUSTER=tsne-kmeans --cluster-on rows' \
        "PREPARE=mlr --tsv put '$time' then filter '$flown'"
    cd out/onset
    equal "$(column nodes results.tsv) $(column edges results.tsv)" "305 1916"
    equal "$(column second sizes.tsv | sort -g | tail -n 1)" "$(where time 124 sizes.tsv | column second)"
    equal "$(column threshold results.tsv) $(cells sample samples.tsv)" "123 innermost periphery random"
    near "$(column estimate results.tsv)" 98.5 "0.03 * 1100"
    near "$(column accuracy accuracy.tsv | tail -n 1)" 0.98 0.01
}

# bats test_tags=slow
@test "counties connect on the known days" {
    need_reference
    while read -r state onset estimate; do
        graph=$DATA/counties/commute-$state.tsv
        covid-clean --wide --cumulative --negative keep "$DATA/counties/cases-$state.tsv" |
            covid-onset --population "$DATA/counties/county-population.tsv" --day-zero 2020-01-21 >onsets.tsv
        equal "$(time-percolate --node-times onsets.tsv --summary "$graph" | column onset)" "$onset"
        onion-decompose "$graph" | onion-sample --size 10 --first 1 >core.tsv
        states() { time-percolate --node-times onsets.tsv --bins core.tsv --from 1 --to "$1" "$graph"; }
        near "$(states 118 | confusion-score --summary | column estimate)" "$estimate" "0.07 * 118"
        between "$(states 80 | tsne-kmeans --noise 0.01 | cluster-score | column accuracy)" 0.97 1
    done <<'END'
TX 67 67
GA 62 62
NY 57 61
END
}

# bats test_tags=slow
@test "percolation: a published graph, and the user's own clustering" {
    need_reference
    input=INPUT=$DATA/networks/out.opsahl-powergrid
    phasepipe percolation "$input" BINS=8
    near "$(column threshold out/percolation/threshold.tsv)" 0.662 0.01
    near "$(bond-percolate --summary "$DATA/networks/wiki-Vote.txt" | column threshold)" 0.0082 0.001
    equal "$(grep -c '<svg' out/percolation/report.html)" 5
    where sample best out/percolation/results.tsv >row
    near "$(column estimate row)" "$(column threshold row)" 0.07
    # shellcheck disable=SC2016  # awk's variables
    printf '%s\n' '{ print $1 "\t" $3 "\t" (NR == 1 ? "cluster" : $4) }' >mine.awk
    ran=$(stages_run percolation "$input" BINS=8 'CLUSTER=awk -f mine.awk')
    [[ $ran == *clusters.tsv* && $ran != *" states.tsv"* && $ran == *report.html* ]]
}

# bats test_tags=slow
@test "percolation: the finding names its nodes, and says when nothing percolates or no threshold applies" {
    finding() { phasepipe percolation INPUT=edges BINS=2 STEPS=40 CONFUSION_STEPS=100 "$@" >log &&
        cat out/percolation/finding.txt; }
    gen-graph --model powerlaw --nodes 300 | sed '2,$s/[0-9][0-9]*/n&/g' >edges
    [[ $(finding) == "This network of 300 nodes and "*" percolates when "*"best bin (n"[0-9]* ]]
    equal "$(column degree out/percolation/nodes.tsv | head -n 1)" \
        "$(onion-decompose edges | sort -s -k 2,2nr | awk 'NR == 1 { print $1 }')"
    # The labels, which a clustering could copy, do not pick the best bin.
    cp out/percolation/nodes.tsv picked
    # shellcheck disable=SC2016  # Miller's variables
    finding 'CLUSTER=mlr --tsv put '\''$cluster = $bin == 1 ? 0 : $label'\' nodes.tsv
    cmp picked out/percolation/nodes.tsv
    gen-graph --degree 0.6 --nodes 300 >edges
    [[ $(finding) == "Nothing percolates in this network of 300 nodes"* ]]
    tsv 'source target' 'a b' >edges
    [[ $(finding) == "Nothing percolates in this network of 2 nodes"*"too small"* ]]
    equal "$(column verdict out/percolation/results.tsv | uniq)" none
}

# bats test_tags=slow
@test "onset: the finding says when growth is steady or absent, and writes Unix times as dates" {
    phasepipe onset "INPUT=$FAULTS/verdicts/star.tsv"
    grep -q '^This network of 2001 nodes and 2000 links, seen from 1 to 399, has no transition' out/onset/finding.txt
    equal "$(column verdict out/onset/results.tsv)" none
    tsv 'source target time' {'a b','b c','c a'}' 1600000000' >links
    phasepipe onset INPUT=links
    grep -q 'seen at one time only, 2020-09-13 12:26:40 .*no growth to follow' out/onset/finding.txt
    tsv 'source target date' {'a b','b c','c a'}' 2020-01-01' >dated
    phasepipe onset INPUT=dated
    grep -q '^The method does not apply: .* one time only, 2020-01-01,' out/onset/finding.txt
}

# bats test_tags=slow
@test "onset: a network connects between the peak of its second cluster and the growth of its largest" {
    tsv 'source target time' 'a b 1' 'b c 1' 'd e 1' 'a c 2' 'c d 4' 'a e 4' 'b d 4' 'b e 4' 'a f 4' 'f c 5' >links
    phasepipe onset INPUT=links
    grep -q 'connects between 1, when its second-largest cluster peaks, and 4, when the largest has 6 nodes' \
        out/onset/finding.txt
}

# bats test_tags=slow
@test "the thresholds hold their measured rates" {
    "$ROOT/tests/validate.sh" "$PHASEPIPE_BIN/.." quick graph
}
