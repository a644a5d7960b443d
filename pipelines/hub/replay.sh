#!/usr/bin/env bash
# Usage: replay.sh CASES TEAMS COMMAND
# Runs a forecaster on each vintage alone, so that it cannot see a later one, and writes its quantiles.
# It starts some weeks before the teams did, since a point forecast needs past errors to get any.
set -euo pipefail
export LC_ALL=C

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# as_of, region, date and cases. Without vintages, each date is known from that date on.
awk -F '\t' -v OFS='\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
    { print $("as_of" in at ? at["as_of"] : at["date"]), $at["region"], $at["date"], $at["cases"] }' "$1" |
    sort -t $'\t' -k 2,3 -k 1,1r >"$work/rows"
opening=$({ cut -f 3 "$2" | uniq && cut -f 3 "$work/rows" | sort | tail -n 1; } | sort | sed -n 1p)
from=$(date -u -d "$opening -8 weeks" +%F)

latest=
cut -f 1 "$work/rows" | sort -u | while read -r as_of; do
    [[ $as_of > $from ]] || continue
    awk -F '\t' -v OFS='\t' -v as_of="$as_of" 'BEGIN { print "region", "date", "cases" }
        $1 <= as_of && !seen[$2, $3]++ { print $2, $3, $4 }' "$work/rows" >"$work/vintage"
    origin=$(awk -F '\t' 'NR > 1 && $3 != "NA" && $2 > last { last = $2 } END { print last }' "$work/vintage")
    [[ $origin > $latest ]] || continue
    "$3" <"$work/vintage" | awk -F '\t' -v origin="$origin" -v later="$latest" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; if (!later) print; next }
        !("origin" in at) || $at["origin"] == origin'
    latest=$origin
done >"$work/forecasts"

if head -n 1 "$work/forecasts" | grep -qw quantile; then
    cat "$work/forecasts"
else
    forecast-quantiles --truth "$1" --weekly <"$work/forecasts"
fi
