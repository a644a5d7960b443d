#!/usr/bin/env bash
# How often the intervals hold, on simulated counts and, where they are present, on real ones.
#
# The errors of one week hang together, so a trial is an origin, or three of them in a daily series, and its
# hits are the share of its forecasts that held.

size=$1
data=${PHASEPIPE_REFERENCE:-$(dirname "$0")/../../../shared}/data

# coverage CLAIM TRUTH ORIGINS_PER_TRIAL LEVEL:LOW:HIGH...: of the quantiles on standard input.
coverage() {
    forecast-score -q --truth "$2" | awk -F '\t' -v claim="$1" -v per="$3" -v bounds="${*:4}" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; levels = split(bounds, bound, " "); next }
        { origins += !seen[$at["origin"]]++
          for (i = 1; i <= levels; i++) held[i] += $at["coverage_" int(bound[i])] }
        END { for (i = 1; i <= levels; i++) {
                  split(bound[i], part, ":"); trials = int(origins / per)
                  printf "%s, %d%% interval\t%f\t%d\t%s\t%s\n", claim, part[1], held[i] / (NR - 1) * trials, trials,
                      part[2], part[3] } }'
}

# alone FILE REGION_FIELD EVERY OPTION...: forecasts every so many regions, each from its own rows only.
alone() {
    rm -f part-*
    awk -F '\t' -v field="$2" -v every="$3" 'NR == 1 { header = $0; next }
        !($field in number) { number[$field] = count++; if (number[$field] % every == 0) print header >("part-" number[$field]) }
        number[$field] % every == 0 { print >("part-" number[$field]) }' "$1"
    for part in part-*; do covid-forecast -q --weekly --levels $levels "${@:4}" "$part"; done
}

levels=0.025,0.05,0.25,0.5,0.75,0.95,0.975
[[ $size == full ]] && regions=50 days=1000 every=1 || regions=12 days=500 every=13
gen-cases --regions "$regions" --days "$days" --seed 11 | covid-clean -q >cases.tsv
weeks=(--origins 2020-04-04::7)
covid-forecast -q --weekly --levels $levels "${weeks[@]}" cases.tsv |
    coverage "simulated weeks" cases.tsv 1 50:0.5:0.5 95:0.95:0.95
covid-forecast -q --levels $levels --origins 2020-04-04::3 cases.tsv |
    coverage "simulated days" cases.tsv 3 50:0:1 95:0.95:0.95
alone cases.tsv 1 3 "${weeks[@]}" | coverage "simulated weeks of one region" cases.tsv 1 50:0:1 95:0.92:1
covid-forecast -q --weekly "${weeks[@]}" cases.tsv | forecast-quantiles -q --truth cases.tsv --levels $levels |
    coverage "forecast-quantiles on simulated weeks" cases.tsv 1 50:0.5:0.5 90:0.9:0.9

# Each of these outbreaks has its own rate, which fades, and is forecast alone from its third week.
awk -v OFS='\t' -v count=$((4 * regions)) 'BEGIN { srand(12); print "region", "day", "cases"
    for (i = 0; i < count; i++) {
        rate = 0.3 * rand() - 0.1; fading = 0.04 * rand(); mean = rate > 0 ? 20 : 2000
        for (day = 0; day < 49; day++) {
            print i, 100 * i + day, int(mean * exp(rand() - 0.5) + rand())
            mean *= exp(rate); rate *= 1 - fading } } }' >young.tsv
awk '$2 % 100 < 21' young.tsv >known.tsv
alone known.tsv 1 1 --incident | coverage "simulated outbreaks of three weeks" young.tsv 1 50:0:1 95:0.92:1

[[ -d $data ]] || exit 0
for hub in flu covid; do
    vintages=$data/hubs/$hub/vintages.tsv truth=$data/hubs/$hub/truth.tsv
    covid-forecast -q --levels $levels --origins all --library "$data/hubs/flu-library.tsv" "$vintages" |
        coverage "$hub hub, with the library" "$truth" 1 50:0.5:0.5 95:0.95:0.95
    alone "$vintages" 2 "$every" --origins all | coverage "$hub hub, one region" "$truth" 1 50:0:1 95:0.92:1
done
[[ $size == full ]] || exit 0
covid-clean -q "$data/cases/nyt-us-states.csv" | grep -vE '^(American Samoa|Guam|Northern|Puerto|Virgin Is)' >states.tsv
weeks=(--origins 2021-01-02:2022-12-30:7)
covid-forecast -q --weekly --levels $levels "${weeks[@]}" states.tsv |
    coverage "US states' weeks" states.tsv 1 50:0.5:0.5 95:0.95:0.95
covid-forecast -q --levels $levels --origins 2021-01-02:2022-12-30:3 states.tsv |
    coverage "US states' days" states.tsv 3 50:0:1 95:0.95:0.95
alone states.tsv 1 1 "${weeks[@]}" | coverage "US states' weeks, one region" states.tsv 1 50:0:1 95:0.92:1
