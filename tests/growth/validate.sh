#!/usr/bin/env bash
# How often the growth report says that a network's order dips deeper than random ones.
dips=$(dirname "$0")/../../pipelines/growth/dips.mlr
graphs=$([[ $1 == full ]] && echo 300 || echo 20)

# claim TEXT LOW HIGH OPTION of grow-replay...: for the networks in graphs.tsv.
claim() {
    grow-replay -q --every 0.25 --shuffle --runs 39 --seed 2 graphs.tsv | cut -f 1-5,11 >shuffled.tsv
    grow-replay -q --every 0.25 "${@:4}" graphs.tsv >ordered.tsv
    mlr --tsv put -q -f "$dips" shuffled.tsv ordered.tsv |
        awk -v OFS='\t' -v text="$1" -v low="$2" -v high="$3" 'NR > 1 { hits += $NF <= 0.05 }
            END { print text, hits, NR - 1, low, high }'
}

grow-percolate --rule random --nodes 200 --until 4 --runs "$graphs" --emit edges >graphs.tsv
claim "a dip is claimed for random growth" 0 0.05
gen-graph -q --model powerlaw --nodes 300 --runs "$graphs" >graphs.tsv
seq 0 299 | awk 'BEGIN { srand(1); print "node\tage_rank" } { print $1 "\t" 1 + int(8 * rand()) }' >ages.tsv
claim "a dip is claimed for random ages on a heavy-tailed network" 0 1 --ages ages.tsv --runs 9
grow-percolate --rule structure --nodes 800 --until 5 --runs "$((graphs / 4))" --emit edges >graphs.tsv
claim "a dip is claimed for the structure rule, 800 nodes" 0 1
