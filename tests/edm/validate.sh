#!/usr/bin/env bash
# The error rates of edm-granger, edm-ccm and edm-screen. tests/validate.sh has the contract.
here=$(dirname "$0")
full=${1#quick}

# sized FULL QUICK
sized() {
    if [[ $full ]]; then echo "$1"; else echo "$2"; fi
}

# system FAMILY RUNS [ROWS] writes series.tsv, and its links to truth.tsv.
system() {
    : >truth.tsv
    if [[ $1 == null_mackey_dense ]]; then
        gen-dynamics --model mackey-glass --rows "${3:-300}" --runs "$2" --spurious 4
    else
        awk -v family="$1" -v runs="$2" -v rows="${3:-300}" -v truth=truth.tsv -f "$here/systems.awk"
    fi >series.tsv
}

granger() {
    edm-granger -q series.tsv | awk -v OFS='\t' 'NR > 1 { print $1, $2, $3, $4, $8 == "yes" }'
}

cross_mapping() {
    edm-ccm -q --surrogates auto --horizon -4:4 --samples 20 --summary series.tsv |
        awk -v OFS='\t' 'NR > 1 { print $1, $2, $3, -$5, $11 == "drives" }'
}

# links METHOD TITLE RUNS ROWS F1 FALSE NULL FAMILY... promises the least F1 and the most of the two errors.
links() {
    local family
    for family in "${@:8}"; do
        system "$family" "$3" "$4"
        "$1" | awk -v family="$family" -v OFS='\t' '
            FILENAME == "truth.tsv" { lag[$1, $2, $3] = $4; truths[$1]++; next }
            { claims[$1] += $5; key = $1 SUBSEP $2 SUBSEP $3
              if ($5 && key in lag) { found[$1]++; timely[$1] += $4 == lag[key] } }
            END { for (run in claims) print family, truths[run] + 0, claims[run], found[run] + 0, timely[run] + 0 }
            ' truth.tsv -
    done | awk -v title="$2" -v f1="$5" -v false="$6" -v null="$7" -v each="$each" -v OFS='\t' '
        !($1 in trials) { order[++count] = $1 }
        $2 { hits[$1] += $4; trials[$1] += $2; runs++; score += 2 * $4 / ($2 + $3)
             truths += $2; claims += $3; found += $4; timely += $5 }
        !$2 { hits[$1] += $3 > 0; trials[$1]++; nulls++; alarms += $3 > 0 }
        END { print title ": F1", score, runs, f1, 1
              print title ": links found", found, truths, 0, 1
              print title ": false discoveries", claims - found, claims, 0, false
              print title ": null runs with a link", alarms, nulls, 0, null
              if (each) print title ": right lag", timely, found, 0, 1
              for (i = 1; i <= count && each; i++)
                  print title ", " order[i] (order[i] ~ /^null/ ? ": runs with a link" : ": links found"),
                      hits[order[i]], trials[order[i]], 0, 1 }'
}

# flagged CLAIM LOW HIGH [PATTERN] counts the rows that match and have a p of at most 0.05.
flagged() {
    awk -v claim="$1" -v low="$2" -v high="$3" -v pattern="${4:-.}" -v OFS='\t' '
        NR == 1 { while ($++p != "p"); next }
        $0 ~ pattern { trials++; hits += $p <= 0.05 }
        END { print claim, hits + 0, trials, low, high }'
}

first=(logistic logistic_lag3 logistic_twoway sugihara2 henon var var_season lorenz product threshold
    logistic_season null_{ar95,mackey,mackey_dense,season,zeros,rare,logistic,logistic_season})
further=(var_twoway dense saturating heavy_tails cycles counts ricker blooms rossler var_gaps var_replicates
    null_{walks,trends,volatile,sites,cycles,rossler,lorenz,blooms,ricker})
each=$full
links granger 'edm-granger, first families' "$(sized 30 3)" 300 0.83 0.05 0.08 "${first[@]}" var20
if [[ $full ]]; then
    links granger 'edm-granger, further families' 15 300 0 0.05 0.08 "${further[@]}"
    each=
    links granger 'edm-granger, 100 rows' 9 100 0 1 1 "${first[@]}" var20
    links granger 'edm-granger, 1,000 rows' 6 1000 0 1 1 "${first[@]}" var20
    links cross_mapping 'edm-ccm, first families' 3 300 0 1 1 "${first[@]}"
fi

ccm=(edm-ccm -q --sizes all --surrogates 99)
runs=$(sized 500 150)
noisy=(gen-dynamics --model mackey-glass --every 3 --rows 200 --spurious 1 --runs "$runs" --noise)
"${noisy[@]}" 0.1 | "${ccm[@]}" | flagged 'edm-ccm: Mackey-Glass, noise 0.1, flagged' 0 0.05
system null_season "$(sized 30 9)" 200
"${ccm[@]}" series.tsv | flagged 'edm-ccm: a season of 12.37 rows, found, flagged' 0 0.05
system null_ar95 "$(sized 30 9)" 100
"${ccm[@]}" series.tsv | flagged 'edm-ccm: AR(0.95), flagged' 0 0.05
if [[ $full ]]; then
    "${ccm[@]}" --horizon -4:4 --summary --samples 1 series.tsv |
        flagged 'edm-ccm: AR(0.95), best of nine horizons, flagged' 0 0.05
    "${noisy[@]}" 0 | "${ccm[@]}" | flagged 'edm-ccm: Mackey-Glass, no noise, flagged' 0 0.05
    system null_season 30 200
    "${ccm[@]}" --period 12.37 series.tsv | flagged 'edm-ccm: a season of 12.37 rows, given, flagged' 0 0.05
    for family in walks logistic lorenz zeros; do
        system "null_$family" 30 100
        "${ccm[@]}" series.tsv | flagged "edm-ccm: independent $family, flagged" 0 0.05
    done
    for rows in 35 100; do
        gen-dynamics --model logistic --rows $rows --noise 0.02 --runs 200 | "${ccm[@]}" --cause x --effect y |
            flagged "edm-ccm: coupled maps, $rows rows, found" 0 1
    done
    gen-dynamics --every 0.1 --rows 100 --noise 0.2 --runs 200 | "${ccm[@]}" --cause z --effect x |
        flagged 'edm-ccm: Lorenz z to x, noise 0.2, found' 0 1
fi

# subjects COUNT FEWEST MOST: each has a level of its own in every column, and so many visits. Only
# `related` shares the target's.
subjects() {
    awk -v runs="$(sized 60 20)" -v count="$1" -v fewest="$2" -v most="$3" -v OFS='\t' '
        function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185307 * rand()) }
        BEGIN { srand(1); print "run", "subject", "y", "related\tother1\tother2\tother3\tother4\tother5"
            for (run = 1; run <= runs; run++) for (subject = 1; subject <= count; subject++) {
                for (k = 0; k < 7; k++) level[k] = k == 1 ? level[0] : normal()
                for (visit = fewest + int(rand() * (most - fewest + 1)); visit > 0; visit--) {
                    line = run OFS subject
                    for (k = 0; k < 7; k++) line = line OFS level[k] + 0.4 * normal()
                    print line } } }'
}

screen=(edm-screen -q --projections 1 --permutations 39)
subjects 30 4 4 | "${screen[@]}" --target y >screen.tsv
flagged 'edm-screen: 30 subjects seen 4 times, unrelated flagged' 0 0.05 other <screen.tsv
flagged 'edm-screen: 30 subjects seen 4 times, related found' 0.8 1 related <screen.tsv
runs=$(sized 150 40)
lorenz=(gen-dynamics --rows 100 --spurious 3 --runs "$runs")
"${lorenz[@]}" --snapshots | "${screen[@]}" --target x | flagged 'edm-screen: Lorenz snapshots, flagged' 0 0.05 spurious
"${lorenz[@]}" --every 0.1 | "${screen[@]}" --target x | flagged 'edm-screen: Lorenz in order, flagged' 0 0.05 spurious
[[ $full ]] || exit 0
"${lorenz[@]}" --every 0.1 | "${screen[@]}" --target x --horizon 1 |
    flagged 'edm-screen: Lorenz in order, a row ahead, flagged' 0 0.05 spurious
subjects 30 1 7 | "${screen[@]}" --target y | flagged 'edm-screen: 30 subjects seen 1 to 7 times, flagged' 0 0.05 other
subjects 5 15 30 | "${screen[@]}" --target y | flagged 'edm-screen: 5 subjects seen 15 to 30 times, flagged' 0 0.05 other
gen-dynamics --model repressilator --rows 200 --snapshots --spurious 9 --runs 24 | "${screen[@]}" --target b_R1 >screen.tsv
flagged 'edm-screen: gene snapshots, unrelated flagged' 0 0.05 spurious <screen.tsv
flagged 'edm-screen: gene snapshots, links inside the ring found' 0 1 '[ac]_R1' <screen.tsv
