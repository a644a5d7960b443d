#!/usr/bin/env bats
# Reservoirs that choose their settings, take drivers, and share work among origins.

load ../helpers

# driven ROWS: y follows the random driver u of the two rows before.
driven() {
    awk -v rows="$1" 'BEGIN { print "u\ty"
        for (t = 0; t < rows; t++) {
            y = 0.5 * u + 0.3 * before; before = u
            state = (state * 1103 + 12345) % 65521; u = state / 65521
            print u "\t" y } }'
}

# relative_error TRUTH: the root mean squared error of y, over its deviation.
relative_error() {
    awk -F '\t' 'NR == FNR { y[FNR - 1] = $2; next }
        FNR > 1 { error += ($5 - y[$3]) ^ 2; sum += y[$3]; squares += y[$3] ^ 2; n++ }
        END { print sqrt(error / (squares - sum ^ 2 / n)) }' "$1" -
}

# bats test_tags=slow
@test "Chua's circuit is forecast with no options, and a model that runs away is held" {
    near "$(esn-train "$FAULTS/verdicts/chua.tsv" | esn-predict --horizon 50 | column x | tail -n 1)" 0.25 0.05
    esn-train --ridge 1e-8 --leak 1 --input-scale 0.5 --radius 0.7 "$FAULTS/verdicts/chua.tsv" |
        esn-predict --horizon 50 2>notes | column x | sort -g >sorted
    # The data stay within 2.3.
    between "$(head -n 1 sorted)" -4.6 4.6
    between "$(tail -n 1 sorted)" -4.6 4.6
    grep -q "1 forecast ran far beyond the training rows" notes
}

@test "given settings are kept, and short series and the thesis's preset are not tuned" {
    driven 300 >input
    settings() { esn-train --nodes 20 "$@" | mlr --itsv --onidx cut -o -f input_scale,leak,radius,ridge,format; }
    equal "$(settings --input-scale 0.3 --leak 0.7 --radius 0.8 --ridge 2 input)" "0.3 0.7 0.8 2 esn/2"
    [[ $(settings --leak 0.7 --ridge 2 input) == *" 0.7 "*" 2 esn/2" ]]
    [[ $(head -n 200 input | settings) == "0.5 1 0.7 "* ]]
    equal "$(settings --preset cases input)" "5.75 1 0.7 1 esn/1"
}

@test "drivers are read and not forecast, and --future gives their later values" {
    driven 450 >whole.tsv
    head -n 401 whole.tsv | esn-train --nodes 40 --inputs u >model.tsv
    esn-predict --horizon 50 --future whole.tsv model.tsv >forecast.tsv
    equal "$(head -n 1 forecast.tsv | xargs)" "origin horizon time days y"
    between "$(relative_error whole.tsv <forecast.tsv)" 0 0.02
    # The later rows alone, with or without their times.
    esn-predict --horizon 50 --future <(sed 2,401d whole.tsv) model.tsv | cmp - forecast.tsv
    awk 'NR == 1 || NR > 401 { print (NR > 1 ? NR - 1 : "time") "\t" $1 }' whole.tsv >timed.tsv
    esn-predict --horizon 50 --future timed.tsv model.tsv | cmp - forecast.tsv
    last=$(sed -n 401p whole.tsv | cut -f 1)
    near "$(esn-predict --horizon 9 model.tsv | column y | tail -n 1)" "0.8 * $last" 0.01
    esn-predict --horizon 60 --future whole.tsv model.tsv 2>&1 >/dev/null | grep -q "lacks times that 1 forecast needs"
    refuses 1 "no column 'u'" esn-predict --future <(cut -f 2 whole.tsv) model.tsv
    refuses 1 "trained with --inputs" esn-predict --future whole.tsv "$FIXTURES/esn-1-cases.tsv"
    refuses 2 "'u' is to be forecast" esn-train --columns u,y --inputs u whole.tsv
    refuses 1 "cannot hold models with --inputs" larc-embed model.tsv
}

@test "each region gets its own future, by date" {
    gen-cases --regions 2 --days 110 | cut -f 1,2 | paste - <(driven 220) >whole.tsv
    esn-train --nodes 30 --inputs u --origins 2020-06-10 whole.tsv >models.tsv
    same_column y <(esn-predict --future <(awk 'NR == 1 || $2 > "2020-06-10"' whole.tsv) models.tsv) \
        <(awk 'NR == 1 || ($2 > "2020-06-10" && $2 < "2020-06-18")' whole.tsv) 0.02
    run -1 esn-predict --future <(where region synthetic-1 whole.tsv) models.tsv
    [[ $output == *"no rows for synthetic-2"* ]]
}

@test "a model of a long series depends neither on later rows, nor on other origins, threads or shards" {
    driven 830 >input
    train=(esn-train --nodes 30 --inputs u)
    same_on_threads "${train[@]}" --origins 190::7 input
    same_in_shards "${train[@]}" --origins 190::7 input
    for origin in 197 204 400 729 799; do
        cmp <(where origin $origin one-thread) <(head -n $((origin + 1)) input | "${train[@]}")
    done
}

# bats test_tags=slow
@test "NARMA-10 is forecast as well as by a tuned reservoirpy" {
    need_reference
    narma=$DATA/series/narma10.tsv
    esn-train --inputs u --origins 2000:2299 "$narma" >models.tsv
    between "$(esn-predict --horizon 1 models.tsv | relative_error "$narma")" 0 0.14
    between "$(head -n 2 models.tsv | esn-predict --horizon 300 --future "$narma" | relative_error "$narma")" 0 0.18
}
