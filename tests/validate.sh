#!/usr/bin/env bash
# Usage: validate.sh BUILD full|quick [FAMILY...]
# Measures the error rates that the manual states, and prints one table. Fails if one is off.
#
# Each tests/FAMILY/validate*.sh runs in an empty folder, with the tools on its PATH and `full` or
# `quick` as its argument. It prints rows of: claim, hits, trials, lowest and highest promised share.
# A share holds if it is within three binomial standard errors of that promise. A row whose promise
# is 0 to 1 only reports.
set -euo pipefail

tests=$(readlink -f "$(dirname "$0")")
PATH=$(readlink -f "$1")/bin:$tests/../pipelines:$PATH
size=$2
shift 2
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for script in "$tests"/*/validate*.sh; do
    family=$(basename "${script%/*}")
    [[ $# == 0 || " ${*//,/ } " == *" $family "* ]] || continue
    (cd "$(mktemp -d -p "$work")" && bash -euo pipefail "$script" "$size") | sed "s/^/$family\t/"
done | awk -F '\t' -v OFS='\t' '
    function margin(share) { return 3 * sqrt(share * (1 - share) / $4) }
    BEGIN { print "family", "claim", "share", "trials", "low", "high", "holds" }
    { share = $3 / $4
      holds = share >= $5 - margin($5) && share <= $6 + margin($6)
      print $1, $2, sprintf("%.3f", share), $4, $5, $6, holds ? "yes" : "NO"
      fflush(); bad += !holds }
    END { exit bad || NR == 0 }'
