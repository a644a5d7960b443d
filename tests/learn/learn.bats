#!/usr/bin/env bats
# Clustering, and the confusion scheme on tables whose answer is known.

load ../helpers

# table GROUPS ROWS COLUMNS EXPRESSION: features from an awk expression in phi and normal().
table() {
    awk -v OFS='\t' "function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()) }
        BEGIN { srand(1); printf \"bin\tphi\"; for (k = 1; k <= $3; k++) printf \"\tx\" k; print \"\"
            for (bin = 1; bin <= $1; bin++) for (row = 0; row < $2; row++) {
                phi = row / ($2 - 1); line = bin OFS phi
                for (k = 1; k <= $3; k++) line = line OFS ($4)
                print line } }"
}

@test "cluster-score matches clusters to labels" {
    tsv 'label cluster' 'a 2' 'a 2' 'a 2' 'a 1' 'b 1' 'b NA' | cluster-score >scores
    equal "$(tail -n 1 scores | xargs)" "6 0.666666666666667 0.625 0.666666666666667"
}

@test "t-SNE separates what is apart, carries other columns and marks incomplete rows" {
    table 1 900 6 'normal() + 6 * (int(3 * phi - 1e-9) == k % 3)' |
        awk -v OFS='\t' '{ print $0, NR == 1 ? "label" : "class" int(3 * $2 - 1e-9) }' |
        sed '5s/\t[^\t]*\tclass/\tNA\tclass/' >input
    same_on_threads tsne-kmeans --clusters 3 input
    equal "$(head -n 1 one-thread | xargs)" "bin phi label tsne1 tsne2 cluster"
    equal "$(column cluster one-thread | grep -c NA)" 1
    between "$(cluster-score one-thread | column accuracy)" 0.995 1
    between "$(tsne-kmeans --clusters 3 --standardize --pca 4 --metric cosine input | cluster-score |
        column accuracy)" 0.995 1
}

@test "ids, labels and the control are carried along, and are never features" {
    tsne-kmeans "$FAULTS/columns/id-column.csv" >map
    equal "$(cluster-score map | column accuracy)" 1
    equal "$(cells sample_id map)" "$(tr , '\t' <"$FAULTS/columns/id-column.csv" | cells sample_id)"

    flips=$FAULTS/columns/coin-flips.tsv
    tsne-kmeans --cluster-on rows "$flips" 2>notes >/dev/null
    grep -q 'took.*: T, ' notes
    tsne-kmeans --cluster-on rows --control T "$flips" >map
    equal "$(cells T map)" "$(cells T "$flips")"
    cut -f 2- "$flips" | tsne-kmeans --cluster-on rows | cmp - <(cut -f 2- map)
    refuses 2 "'T' is the control" tsne-kmeans --control T --columns T "$flips"

    # Any of these would give the cuts away.
    awk -v OFS='\t' '{ print $0, (NR == 1 ? "row_id\tlabel" : NR OFS (NR > 50)) }' "$flips" >marked
    equal "$(confusion-score --control T --summary marked | column verdict)" none
    equal "$(confusion-score --control T --summary --columns '*,-row_id,-label,-T' marked | column verdict)" none
    refuses 2 "'label' is the label" confusion-score --control T --columns label marked
}

@test "constant and repeated rows give neither NaN nor invented structure" {
    equal "$(table 1 50 3 7 | tsne-kmeans --noise 0.01 | cut -f 3- | tail -n +2 | uniq | xargs)" "0 0 0"
    table 1 300 3 'row % 2 * 1e-200' | tsne-kmeans --clusters 5 >map
    equal "$(tail -n +2 map | cut -f 3- | sort -u | wc -l)" 2
    for rows in 2 3 4 5 9; do
        equal "$(table 1 $rows 3 'normal()' | tsne-kmeans 2>notes | grep -c NA)" 0
        grep -q "lowered the perplexity" notes
    done
}

@test "the confusion scheme finds a step at 8% of the range, whatever the label says" {
    table 1 1100 10 'row >= 91' >input
    same_on_threads confusion-score --summary input
    near "$(column estimate one-thread)" "91 / 1099" 0.006
    equal "$(column verdict one-thread)" transition
    awk -v OFS='\t' '{ print $0, (NR == 1 ? "label" : $2 > 0.5) }' input | confusion-score --summary | cmp - one-thread
    awk -v OFS='\t' 'NR > 1 { $2 = 10 ^ (6 * $2) } 1' input | confusion-score --summary >spread
    near "$(column estimate spread)" "10 ^ (6 * 91 / 1099)" 0.3
    near "$(table 1 300 3 'phi > 0.4' | confusion-score --separate --cuts 9 --summary | column estimate)" 0.4 1e-9
}

@test "the confusion scheme finds a step in the variance, and one training gives curve and verdict" {
    confusion-score --summary "$FAULTS/verdicts/variance-step.tsv" >summary
    near "$(column estimate summary)" 0.3 0.02
    equal "$(column verdict summary)" transition
    confusion-score --with-verdict "$FAULTS/verdicts/variance-step.tsv" >both
    confusion-score "$FAULTS/verdicts/variance-step.tsv" | cmp - <(cut -f 1-4 both)
    cut -f 1,5-8 both | uniq | cmp - <(cut -f 1-5 summary)
}

@test "noise is no change, and smooth curves without noise are no transition" {
    equal "$(table 2 300 10 'rand() < 0.5' | confusion-score --summary | cells verdict)" "none none"
    equal "$(table 3 300 2 'bin == 1 ? phi : bin == 2 ? exp(9 * phi) : sin(4 * phi)' | confusion-score --summary |
        cells verdict)" "weak weak weak"
    equal "$(table 1 3 2 phi | confusion-score --summary 2>notes | column verdict)" none
    grep -q "too few to show a transition" notes
}

# bats test_tags=slow
@test "transition: the finding says what settles, what shows no change, and what has nothing to compare" {
    finding() { phasepipe transition INPUT=input "$@" >log && cat out/transition/finding.txt; }
    table 3 200 4 'normal() + 4 * (phi > 0.4)' >input
    [[ $(finding SIZES=bin) == "In these 600 rows"*"there is a transition near 0."[34]*"settles"* ]]
    table 3 200 4 'normal() + 4 * (phi > 0.9 / (1 + bin))' >input
    [[ $(finding SIZES=bin) == *"slides as the system grows"*"no transition." ]]
    table 1 200 4 'normal()' >input
    [[ $(finding) == *"the features show no change"* ]]
    tsv 'T x' '2 '{1..9} >input
    [[ $(finding CONTROL=T) == "The control has only the value 2 in these 9 rows"* ]]
}

# bats test_tags=slow
@test "the verdicts hold their measured rates" {
    "$ROOT/tests/validate.sh" "$PHASEPIPE_BIN/.." quick learn
}
