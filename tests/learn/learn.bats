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

# bats test_tags=slow
@test "the confusion scheme says none for shuffled rows, and seldom takes a drift for a transition" {
    equal "$(table 3 1100 10 'rand() < 0.5' | confusion-score --summary | cells verdict)" "none none none"
    table 40 500 10 'bin % 4 ? phi + normal() / 3 ^ (bin % 4) : rand() < phi' | confusion-score --summary >verdicts
    between "$(where verdict transition verdicts | tail -n +2 | wc -l)" 0 2
}
