#!/usr/bin/env bats
# The GRU forecaster, its SIR baseline and the outbreak pipeline.

load ../helpers

sample() {
    gen-graph -q --model poisson --nodes 300..600 --degree 5..9 --runs 8 >graphs.tsv
    graph-stats graphs.tsv >features.tsv
    sir-network --r0 1.5..2.3 --gamma 0.25..0.5 --initial 5 --runs 4 graphs.tsv >outbreaks.tsv
}

stored() {
    gru-predict --model "${MODEL:-$FIXTURES/gru-1.tsv}" --features "$FIXTURES/gru-1-features.tsv" "$@"
}

@test "a stored gru/1 model gives its stored forecasts" {
    stored --origins all "$FIXTURES/gru-1-series.tsv" >forecast.tsv
    same_column I forecast.tsv "$FIXTURES/gru-1-forecast.tsv" 1e-4
    same_column time forecast.tsv "$FIXTURES/gru-1-forecast.tsv" 0
}

@test "a forecast depends on neither later rows nor the other origins" {
    series=$FIXTURES/gru-1-series.tsv
    cmp <(stored --origins all "$series" | where origin 11) <(head -n 13 "$series" | stored)
    equal "$(head -n 5 "$series" | stored | wc -l)" 1
    equal "$(stored --horizon 2 "$series" | cells horizon)" "1 2"
}

@test "a damaged or newer model, and data that does not suit the model, are refused" {
    series=$FIXTURES/gru-1-series.tsv
    sed 's|gru/1$|gru/2|' "$FIXTURES/gru-1.tsv" >newer.tsv
    MODEL=newer.tsv refuses 1 "needs a newer phasepipe" stored "$series"
    sed 's|,[^,]*\tgru/1$|\tgru/1|' "$FIXTURES/gru-1.tsv" >short.tsv
    MODEL=short.tsv refuses 1 "the model is damaged" stored "$series"
    refuses 1 "no column 'new', which the model was trained on" stored <(cut -f 1-6 "$series")
    refuses 1 "are 2 apart, but the model's are 1 apart" stored <(awk 'NR % 2' "$series")
    refuses 1 "no row for the series of graph 'other'" stored <(sed '1!s/^[^\t]*/other/' "$series")
    refuses 2 "needs, --features" gru-predict --model "$FIXTURES/gru-1.tsv" "$series"
    refuses 2 "limit of 3" stored --horizon 4 "$series"
    refuses 1 "no series has the 107 rows" gru-train --window 100 "$series"
}

@test "training and forecasts are the same on any threads, and constant columns are features" {
    sample
    same_on_threads gru-train --features features.tsv --steps 5 --batch 100 outbreaks.tsv
    mv one-thread model.tsv
    equal "$(column inputs model.tsv) $(column constants model.tsv)" "I,S,R,new rate,gamma"
    equal "$(column features model.tsv | tr , '\n' | wc -l)" 9
    same_in_shards gru-predict --model model.tsv --features features.tsv --origins 9:12 outbreaks.tsv
}

@test "a forecast does not depend on the other series of its table" {
    sample
    gru-train --steps 5 outbreaks.tsv >model.tsv
    gru-predict --model model.tsv --origins all outbreaks.tsv | where run 3 >among.tsv
    where run 3 outbreaks.tsv | gru-predict --model model.tsv --origins all | cmp - among.tsv
    between "$(wc -l <among.tsv)" 100 1e6
}

@test "training does not depend on the order of rows, and an absent row is one of NA" {
    sample
    awk -v OFS='\t' '$3 == 4 && $5 > 0 { $4 = $5 = $6 = $7 = $8 = $9 = "NA" } { print }' outbreaks.tsv >blank.tsv
    train=(gru-train --features features.tsv --steps 5)
    "${train[@]}" blank.tsv >model.tsv 2>notes
    grep -v NA blank.tsv | mlr --tsv --seed 1 shuffle >shuffled.tsv
    "${train[@]}" shuffled.tsv | cmp - model.tsv
    predict=(gru-predict --model model.tsv --features features.tsv --origins all)
    cmp <("${predict[@]}" blank.tsv | sort) <("${predict[@]}" shuffled.tsv | sort)
    awk '$1 != "poisson-2" || $3 < 3' outbreaks.tsv | "${train[@]}" --window 4 2>notes >model.tsv
    grep -q "left out 12 rows of 4 series" notes
}

@test "an outbreak larger than those of training gets the SIR forecast, and a strange network none" {
    sample
    gru-train --features features.tsv --steps 5 outbreaks.tsv >model.tsv
    predict=(gru-predict --model model.tsv --features features.tsv)
    where graph poisson-1 graphs.tsv | sir-network --rate 0.5 --gamma 0.25 --initial 5 --until 12 >large.tsv
    "${predict[@]}" large.tsv 2>notes | cmp - <(sir-predict large.tsv)
    grep -q 'at 1 origin the data lie outside .* those of an SIR fit' notes
    gen-graph -q --model watts-strogatz --nodes 500 --degree 8 --rewire 0.01 >ring.tsv
    graph-stats ring.tsv >features.tsv
    sir-network --r0 2 --gamma 0.3 --initial 5 --until 12 ring.tsv >slow.tsv
    equal "$("${predict[@]}" slow.tsv 2>notes | column I | sort -u)" NA
    grep -q 'degree_variance.* are NA' notes
    between "$("${predict[@]}" --extrapolate --horizon 1 slow.tsv | column I)" 0 500
}

@test "after training on many networks, one that is only a little sparser gets no forecast" {
    gen-graph -q --model poisson --nodes 200 --degree 4..12 --runs 300 >graphs.tsv
    graph-stats graphs.tsv | mlr --tsv cut -f graph,degree_mean >features.tsv
    sir-network --r0 2 --gamma 0.25 --initial 5 --until 20 graphs.tsv | cut -f 1-6 >outbreaks.tsv
    gru-train --features features.tsv --steps 1 --validate 0 outbreaks.tsv >model.tsv
    forecast() {
        mlr --tsv put "\$degree_mean = $1" features.tsv >changed.tsv
        where graph poisson-1 outbreaks.tsv |
            gru-predict --model model.tsv --features changed.tsv --horizon 1 | column I
    }
    lowest=$(column degree_mean features.tsv | sort -g | sed -n 1p)
    between "$(forecast "0.99 * $lowest")" 0 200
    equal "$(forecast "0.9 * $lowest")" NA
}

@test "a stored model without the shares of its training still knows a far larger outbreak" {
    awk -v OFS='\t' 'NR > 1 { $5 += $4 - 1; $4 = 1 } { print }' "$FIXTURES/gru-1-series.tsv" >large.tsv
    cmp <(stored large.tsv) <(sir-predict --window "$(column window "$FIXTURES/gru-1.tsv")" --horizon 3 large.tsv)
}

@test "any series can be learnt: two waves with a period from a table" {
    awk 'BEGIN { print "region time x y"; print "region period" >"periods.txt"
        for (p = 10; p < 26; p++) { print p, p >"periods.txt"
            for (t = 0; t < 40; t++) print p, t, 1e6 + 50 * sin(6.283 * t / p), cos(6.283 * t / p) } }' >waves.txt
    gru-train --features periods.txt --window 2 --horizon 3 --units 8 --dense 16 --batch 32 --rate 0.02 \
        --steps 1000 waves.txt >model.tsv
    between "$(column validation_ratio model.tsv)" 0 0.02
    gru-predict --model model.tsv --features periods.txt --origins all waves.txt |
        forecast-score --truth waves.txt --columns x --summary | where region overall >score.tsv
    between "$(column mae_mean score.tsv)" 0 3
}

@test "sir-predict continues the equations" {
    sir-solve --beta 0.5,0.8 --gamma 0.2 --population 1000 --until 22 >truth.tsv
    sir-predict --origins 15 truth.tsv >forecast.tsv
    same_column I forecast.tsv <(awk 'NR == 1 || $2 > 15' truth.tsv) 1e-6
    equal "$(tsv 'S I R' '5 0 1' '5 0 1' | sir-predict --window 2 --horizon 2 | cells I)" "0 0"
    same_in_shards sir-predict --origins all truth.tsv
}

# bats test_tags=slow
@test "outbreak: the GRU beats every baseline, also on a network that is given" {
    gen-graph -q --model barabasi-albert --nodes 1000 --links 3 --seed 9 | tr '\t' , >contacts.csv
    phasepipe outbreak INPUT=contacts.csv NETWORK_RUNS=100
    equal "$(grep -c '<svg' out/outbreak/report.html)" 2
    where days_ahead 7 out/outbreak/errors.tsv >week.tsv
    between "$(column GRU week.tsv)" 0 "$(column last_value week.tsv) / 5"
    between "$(column GRU week.tsv)" 0 "$(column SIR_fit week.tsv)"
    between "$(column GRU week.tsv)" 0 "$(column GRU_without_features week.tsv)"
    where days_ahead 7 out/outbreak/network-errors.tsv >week.tsv
    # On five networks, each with its own seed, the shares were at most 0.25, 0.16 and 0.65.
    between "$(column own_GRU week.tsv)" 0 "$(column last_value week.tsv) / 3"
    between "$(column own_GRU week.tsv)" 0 "$(column SIR_fit week.tsv) / 4"
    between "$(column own_GRU week.tsv)" 0 "$(column GRU_without_features week.tsv) * 0.85"
    grep -q "^In 100 simulated outbreaks on the contact network of 1000 nodes .* own GRU beats both" \
        out/outbreak/finding.txt
    equal "$(stages_run outbreak INPUT=contacts.csv NETWORK_RUNS=100)" ""
}

# bats test_tags=slow
@test "outbreak: says so when the GRU has learnt nothing, or the network allows no epidemic" {
    small=(GRAPHS=2 UNSEEN=2 NETWORK_TRAINING=50 'TRAIN=gru-train --steps 1 --rate 1e-9')
    phasepipe outbreak "${small[@]}"
    grep -q '^In 60 simulated outbreaks on 10 unseen graphs, the GRU is no better than' out/outbreak/finding.txt
    awk 'BEGIN { for (i = 0; i < 1200; i++) for (j = i - i % 6; j < i; j++) print "met", i, j }' >households.txt
    phasepipe outbreak "${small[@]}" INPUT=households.txt READ='--no-header --source 2 --target 3'
    grep -q '1200 nodes and 3000 edges, .* no epidemic to forecast' out/outbreak/finding.txt
}
