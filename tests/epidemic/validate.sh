#!/usr/bin/env bash
# The error rates of sir-fit, gauss-fit and gru-predict. ../validate.sh runs it.
set -euo pipefail

runs=$([[ $1 == full ]] && echo 300 || echo 15)

# fits R0 LABEL OPTION...: fits counts.tsv, and writes the label, status and whether the interval holds R0.
fits() {
    sir-fit -q "${@:3}" counts.tsv | awk -F '\t' -v OFS='\t' -v r0="$1" -v label="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { print label, $at["status"], ($at["r0_low"] <= r0 && r0 <= $at["r0_high"]) }'
}

# share CLAIM LOW HIGH HIT [AMONG] reads rows, of which awk's conditions pick the hits and the trials.
share() {
    awk -F '\t' -v OFS='\t' -v claim="$1" -v low="$2" -v high="$3" "${5:-1} { trials++; hits += ($4) }"'
        END { print claim, hits + 0, trials ? trials : 1, low, high }'
}

# shellcheck disable=SC2016  # those are awk's fields
ok='$2 == "ok"' misfit='$2 == "misfit"' holds='$3'

# Name, R0, gamma, population, and further options. Where part is reported, nothing counts S.
seed=0
while IFS=, read -r name r0 gamma people options; do
    for noise in none poisson negative-binomial; do
        # shellcheck disable=SC2086  # the words are options
        gen-outbreak --r0 "$r0" --gamma "$gamma" --population "$people" --noise $noise --runs "$runs" \
            --seed $((++seed)) $options >counts.tsv
        [[ $options == *--reporting* ]] || fits "$r0" "$name/S, I and R/$noise" --population "$people"
        [[ $options == *--reporting* || $options == *--until* ]] ||
            fits "$r0" "$name/I/$noise" --population "$people" --infected I
        fits "$r0" "$name/I with gamma/$noise" --population "$people" --infected I --gamma "$gamma"
        fits "$r0" "$name/new with gamma/$noise" --population "$people" --new new --gamma "$gamma"
    done
done >fits.tsv <<'END'
R0 2 among 1000,2,0.25,1000,
R0 1.4 among 20000,1.4,0.33,20000,--initial 20
R0 5 from one case,5,0.1,3000,--initial 1
weekly rows,2.5,0.14,50000,--every 7
30% reported,1.8,0.2,10000,--reporting 0.3
before the peak,2,0.25,100000,--until 24
END
while read -r name; do
    grep -F "$name/" fits.tsv | share "sir-fit: the interval holds R0, $name" 0.9 0.99 "$holds" "$ok"
done < <(cut -d / -f 1 fits.tsv | uniq)
for view in 'S, I and R' I 'I with gamma' 'new with gamma'; do
    for noise in none poisson negative-binomial; do
        grep -F "/$view/$noise" fits.tsv |
            share "sir-fit: the interval holds R0, $view, noise $noise" 0.9 0.99 "$holds" "$ok"
    done
    grep -F "/$view/" fits.tsv | share "sir-fit: ok, $view" 0.5 1 "$ok"
done
share "sir-fit: a false misfit" 0 0.05 "$misfit" <fits.tsv

same=(gen-outbreak --population 5000 --runs "$runs" --seed 101)
paste <("${same[@]}" | cut -f 1-3) <("${same[@]}" --noise negative-binomial | cut -f 4) >counts.tsv
fits 2 mixed --population 5000 | share "sir-fit: the interval holds R0, S exact and I noisy" 0.9 0.99 "$holds" "$ok"

"${same[@]}" --noise negative-binomial >counts.tsv
# shellcheck disable=SC2016
sir-fit -q --infected I --population 5000 --emit curve counts.tsv |
    share "sir-fit: the band holds a count, where it expects 5 or more" 0.9 0.99 '$5 <= $3 && $3 <= $6' \
        'NR > 1 && $5 != "NA" && $4 >= 5'
fits 2 new --new new --reporting 1 --population 5000 >fits.tsv
share "sir-fit: ok, noisy new cases with only the share reported" 0 1 "$ok" <fits.tsv
share "sir-fit: such a fit is ok and misses R0" 0 0.05 "$ok && !$holds" <fits.tsv
for people in 2000 50000; do
    gen-outbreak --population $people --reporting 0.5 --runs "$runs" --seed 102 >counts.tsv
    fits 2 I --infected I --population $people | share "sir-fit: ok, half of I reported among $people" 0 1 "$ok"
done

gen-graph -q --model powerlaw --nodes 5000 --exponent 2.5 |
    sir-network --r0 2.5 --gamma 0.25 --initial 20 --runs "$runs" >counts.tsv
fits 2.5 all | share "sir-fit: ok, power-law network, S, I and R" 0 0.1 "$ok"
fits 2.5 I --infected I | share "sir-fit: ok, power-law network, I" 0 1 "$ok"
fits 2.5 new --new new --gamma 0.25 | share "sir-fit: ok, power-law network, new with gamma" 0 1 "$ok"

# Densities under noise of an eighth of their height, from a generator that is the same in every awk.
awk -v runs=$((5 * runs)) 'BEGIN { print "run x y"; state = 1
    for (run = 1; run <= runs; run++) for (x = -4; x <= 4; x += 0.25) {
        state = state * 16807 % 2147483647
        print run, x, exp(-x * x / 2) / 2.5066 + 0.17 * (state / 2147483647 - 0.5) } }' | gauss-fit -q >fits.tsv
# shellcheck disable=SC2016
share "gauss-fit: a false misfit or area" 0 0.05 '$7 != "ok" || $8 != 1' 'NR > 1' <fits.tsv

# The range of training does not depend on its steps.
graphs() {
    gen-graph -q --model poisson --nodes 500..1500 --degree 8..12 --runs "$1" --seed "$2" >graphs.tsv
    graph-stats graphs.tsv >features.tsv
    sir-network --r0 "$3" --gamma 0.25..0.5 --initial 10 --runs 4 --seed "$2" graphs.tsv >counts.tsv
}
declines() {
    gru=(gru-predict -q --model model.tsv --features features.tsv --origins 12 --horizon 1 counts.tsv)
    # shellcheck disable=SC2016
    paste <("${gru[@]}") <("${gru[@]}" --extrapolate) | share "$@" '$7 != $14' 'NR > 1'
}
graphs 60 1 1.2..2.3
gru-train -q --features features.tsv --steps 1 counts.tsv >model.tsv
graphs $((runs / 3)) 2 1.2..2.3
declines "gru-predict: declines data like those of training" 0 0.05
graphs $((runs / 3)) 3 4
declines "gru-predict: declines an outbreak of R0 4" 0.9 1
