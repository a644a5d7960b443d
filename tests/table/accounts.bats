#!/usr/bin/env bats
# Rows used plus rows named in a note equals rows given, for each kind of table, on seeded damage.

load ../helpers

# damaged SEED: 200 rows of time, x and y, of which about a tenth lack x. The first and last are whole.
damaged() {
    awk -v seed="$1" -v OFS='\t' 'BEGIN { srand(seed); print "time", "x", "y"
        for (t = 1; t <= 200; t++) print t, (t > 1 && t < 200 && rand() < 0.1 ? "NA" : rand()), rand() }'
}

# noted WORDS: the number after these words in the file "notes".
noted() {
    grep -oE "$1 [0-9]+" notes | awk '{ print $NF }'
}

@test "series, samples and features" {
    for seed in 1 2 3; do
        damaged "$seed" >input
        used=$(trend-predict --method flat --origins all --horizon 1 --columns x input 2>notes | column x | wc -l)
        equal $((used + $(noted bridged))) 200
        used=$(tsne-kmeans --cluster-on rows --summary input 2>notes | column n)
        equal $((used + $(noted 'left out'))) 200
        used=$(grep -v NA input | edm-simplex --columns x -E 1 2>notes | column predicted | wc -l)
        equal $((used + $(noted took))) 200
    done
}

@test "edges" {
    for seed in 1 2 3; do
        awk -v seed="$seed" 'BEGIN { srand(seed)
            for (i = 0; i < 300; i++) print int(30 * rand()), int(30 * rand()) }' >input
        used=$(graph-stats input 2>notes | column edges)
        equal $((used + $(noted merged) + $(noted dropped))) 300
    done
}
