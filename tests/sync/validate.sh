#!/usr/bin/env bash
# How often a run is classed by its final direction: as full, partial or none.
runs=$([[ $1 == full ]] && echo 1000 || echo 50)

# claim TEXT LOW HIGH OPTION...
claim() {
    sync-contagion -q --transmission 0.3 --runs "$runs" --summary "${@:4}" |
        awk -v OFS='\t' -v text="$1" -v low="$2" -v high="$3" '{ hits += $NF ~ /^(full|partial|none)$/ }
            END { print text, hits, NR - 1, low, high }'
}

seq 50 | awk '{ print 2 * $1, 2 * $1 + 1 }' >pairs.txt
claim "a direction is claimed for 50 separate pairs" 0 0.05 --graph pairs.txt
seq 300 | awk '{ print $1, $1 % 300 + 1 }' >ring.txt
claim "a direction is claimed for a ring of 300" 0 0.05 --graph ring.txt
claim "a direction is claimed for a mixed crowd of 300, well above the critical coupling" 0.95 1 --agents 300
