#!/usr/bin/env bash
# How often the percolation tools give the known threshold, and how often they say that there is none.

trials=$([[ $1 == full ]] && echo 100 || echo 10)

# holds CLAIM LOW HIGH CONDITION: the share of the summaries whose threshold `t` meets the awk condition.
holds() {
    awk -F '\t' -v OFS='\t' -v claim="$1" -v low="$2" -v high="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == "threshold") field = i; next }
        { t = $field; hits += '"$4"' } END { print claim, hits, NR - 1, low, high }'
}

random_graphs() {
    gen-graph --runs "$trials" "$@"
}

# joined BRIDGES OPTION...: graphs of 1,000 nodes and degree 10, each with so many links to another part.
joined() {
    { random_graphs --degree 10 && random_graphs --seed 2 "${@:2}"; } | awk -v OFS='\t' -v bridges="$1" '
        $1 == "graph" { if (!part++) print; next }
        part == 2 { if (!seen[$1]++) for (i = 0; i < bridges; i++) print $1, i, "b" i
                    $2 = "b" $2; $3 = $3 == "" ? "" : "b" $3 }
        { print $1, $2, $3 }'
}

# Each link gets a time from 0 to 1, so that time plays the part of phi.
timed() {
    awk -F '\t' -v OFS='\t' 'BEGIN { srand(1) } { print $0, NR == 1 ? "time" : rand() }'
}

bond() { bond-percolate -q --runs 200 --summary; }
in_time() { timed | time-percolate -q --summary; }

# A single order of the links scatters far more than the mean over many.
for tool in bond in_time; do
    name=$([[ $tool == bond ]] && echo bond-percolate || echo time-percolate)
    margin=$([[ $tool == bond ]] && echo 0.02 || echo 0.05)
    near="t != \"NA\" && (t - 0.1) ^ 2 <= $margin ^ 2"
    random_graphs --degree 10 | $tool | holds "$name: within $margin of 1 / degree" 0.9 1 "$near"
    joined 0 --nodes 60 --degree 6 | $tool | holds "$name: the same beside an island" 0.9 1 "$near"
    joined 1 --nodes 60 --degree 6 | $tool | holds "$name: the same with a village on one link" 0.9 1 "$near"
    joined 3 --degree 10 | $tool | holds "$name: the same for two towns on three links" 0.9 1 "$near"
    random_graphs --degree 0.3..0.9 | $tool | holds "$name: NA below degree 1" 0.9 1 't == "NA"'
    random_graphs --model barabasi-albert --links 1 | $tool | holds "$name: NA for a tree" 1 1 't == "NA"'
    random_graphs --degree 1.5..3 | $tool | holds "$name: NA above degree 1.5" 0 0.1 't == "NA"'
done

trials=$((trials / 3))
random_graphs --model powerlaw --nodes 3000 --exponent 3 >graphs
onion-decompose graphs | onion-sample --size 10 --first 1 >core
timed <graphs | time-percolate -q --steps 400 --bins core | confusion-score -q --summary |
    awk -v OFS='\t' 'NR > 1 { hits += /\ttransition\t/ }
        END { print "transition: ten core nodes of a growing power law", hits, NR - 1, 0, 1 }'
