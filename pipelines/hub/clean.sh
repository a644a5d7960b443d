#!/usr/bin/env bash
# Usage: clean.sh TARGET.txt SERIES
# Cleans a hub's series of one target, with all its vintages if it has any.
set -euo pipefail

if [[ ! -f $2 ]]; then
    echo "phasepipe: there is no $2; give SERIES, and see the pipeline's README if the hub has only Parquet" >&2
    exit 1
fi
header=,$(head -n 1 "$2" | tr -d '"\r' | tr '\t;' ,,),
options=(--incident)
[[ $header != *,target,* ]] || options+=(--where "target=$(<"$1")")
if [[ $header == *as_of,* ]]; then
    options+=(--vintages)
else
    echo "phasepipe: the series has no column as_of, so the replay sees revised data that the teams lacked" >&2
fi
covid-clean "${options[@]}" "$2"
