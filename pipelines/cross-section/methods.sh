#!/usr/bin/env bash
# Usage: methods.sh GENERATOR SELECTOR RUNS DIMENSION SPURIOUS SMALL_LIBRARY LARGE_LIBRARY [--shard I/N]
# Held-out skill of each way of selecting, for each species of the competition model.
set -euo pipefail

generator=$1 selector=$2 runs=$3 dimension=$4 spurious=$5 small=$6 large=$7
rows=$((large + 100))
declare -A species
for noise in 0.1 0.3; do
    species[$noise]=$("$generator" --model huisman --runs "$runs" --spurious "$spurious" --rows "$rows" \
        --noise "$noise" "${@:8}")
done
printf 'noise\tlibrary\tmethod\trun\ttarget\trho\n'
[[ ${species[0.1]} == *$'\n'* ]] || exit 0 # there are more shards than runs
for noise in 0.1 0.3; do
    for library in "$small" "$large"; do
        for method in exhaustive random/100 random/20 greedy; do
            draws=1
            [[ $method != */* ]] || draws=${method#*/}
            "$selector" --target N1,N2,N3,N4,N5 -E "$dimension" --method "${method%/*}" --projections "$draws" \
                --library "1:$library" --predict "$((large + 1)):$rows" <<<"${species[$noise]}" |
                awk -v OFS='\t' -v last="$dimension" -v noise="$noise" -v library="$library" -v method="$method" \
                    '$3 == last { print noise, library, method, $1, $2, $5 }'
        done
    done
done | sort --stable --numeric-sort --key 4,4 # by run, so that shards join to the same table
