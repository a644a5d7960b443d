#!/usr/bin/env bats
# Vintages, the hub tools, and the method's results on real hubs.

load ../helpers

SAMPLE=$ROOT/samples/hub
HUBS=$DATA/hubs

vintages() {
    covid-clean -q --vintages "$SAMPLE/target-data/time-series.csv" >cases.tsv
}

# Each forecaster of ours on the file $1, from the origins $2.
forecasters() {
    covid-forecast -q --quantiles --origins "$2" "$1"
    covid-forecast -q --samples 9 --origins "$2" "$1"
    trend-predict -q --origins all "$1" | forecast-quantiles -q --truth "$1" --origins "$2"
    covid-transform -q --window 2 "$1" | esn-train -q --nodes 20 --origins "$2" | esn-predict -q |
        covid-transform -q --invert --history "$1"
}

@test "changing or removing a later vintage never changes a forecast" {
    vintages
    awk -F '\t' -v OFS='\t' 'NR > 1 && $1 > "2025-01-11" { $4 = NR % 5 ? 3 * $4 + 0.5 : "NA" } 1' cases.tsv >changed.tsv
    tsv '2025-01-18 01 2022-07-09 9999' '2025-01-18 02 2024-12-28 NA' '2025-01-18 new 2024-12-28 5' >>changed.tsv
    awk -F '\t' 'NR == 1 || $1 <= "2025-01-11"' cases.tsv >cut.tsv
    forecasters cases.tsv :2025-01-04 >cases.out
    between "$(wc -l <cases.out)" 4000 9000
    forecasters changed.tsv :2025-01-04 | cmp - cases.out
    forecasters cut.tsv :2025-01-04 | cmp - cases.out
    cmp <(covid-forecast --as-of 2025-01-12 changed.tsv 2>/dev/null) <(covid-forecast cut.tsv)
}

@test "vintages that revise nothing give the forecasts of the plain series" {
    sir-lattice --initial 5 --sweeps 60 --runs 3 >plain.tsv
    awk -F '\t' '{ print (NR == 1 ? "as_of" : $2 < 40 ? 40 : $2) "\t" $0 }' plain.tsv >vintages.tsv
    gru-train -q --steps 5 plain.tsv >model.tsv
    for forecaster in 'sir-predict --window 30' 'gru-predict --model model.tsv' trend-predict; do
        $forecaster -q --origins all vintages.tsv >forecast.tsv
        equal "$(column origin forecast.tsv | sed -n 1p)" 40
        $forecaster -q --origins 40: plain.tsv | cmp - forecast.tsv
    done
}

@test "a vintage is the latest row of each date, and of two with one last date the first counts" {
    tsv 'as_of time x' '10 1 5' '10 2 6' '20 2 8' '20 3 9' '21 3 70' '30 4 1' '30 2 NA' >series.tsv
    equal "$(trend-predict -q --method flat --points 2 --horizon 1 --origins all series.tsv | cut -f 1,5 | xargs)" \
        "origin x 2 5.5 3 8.5 4 35.5"
    equal "$(trend-predict --method flat --horizon 1 --as-of 25 series.tsv 2>notes | column x)" 9
    grep -q 'the vintage of 21 adds no later time' notes
    tsv 'origin time x' '1 2 0' '2 3 0' >zeros.tsv
    equal "$(forecast-score -q --truth series.tsv zeros.tsv | cells mae)" 70
    equal "$(forecast-score --truth series.tsv --as-of 20 zeros.tsv | cells mae)" "8 9"
    refuses 1 "with the same as_of" trend-predict <(sed 2p series.tsv)
    refuses 1 "before the first vintage, 10" trend-predict --as-of 3 series.tsv
    refuses 1 "--as-of needs a column as_of" trend-predict --as-of 3 <(cut -f 2,3 series.tsv)
}

@test "the last week is corrected for its usual revision, and a late region is still forecast" {
    awk 'BEGIN { print "as_of\tregion\tweek\tcases"
        for (t = 1; t <= 40; t++) for (r = 1; r <= 5; r++) if (r < 5 || t < 39) {
            print t "\t" r "\t" t "\t" 800; if (t > 1) print t "\t" r "\t" t - 1 "\t" 1000 } }' >cases.tsv
    covid-forecast -q --horizon 1 --levels 0.5,0.9 cases.tsv >forecast.tsv
    equal "$(where quantile 0.5 forecast.tsv | cells origin)" "40 40 40 40 40"
    near "$(where quantile 0.5 forecast.tsv | where region 1 | column cases)" 1000 10
}

@test "a hub file has the latest Saturday's weeks, and anything else is refused" {
    tsv 'region origin date days quantile cases' 'a,b 2021-01-02 2021-01-09 7 0.5 1' \
        '01 2021-01-09 2021-01-16 7 0.5 2.6' '01 2021-01-09 2021-01-23 7 0.5 3' '01 2021-01-10 2021-01-17 7 0.5 4' \
        >input
    diff <(hub-export --target 'wk inc' input) - <<'END'
reference_date,horizon,target,target_end_date,location,output_type,output_type_id,value
2021-01-16,0,wk inc,2021-01-16,01,quantile,0.5,3
2021-01-16,1,wk inc,2021-01-23,01,quantile,0.5,3
END
    equal "$(hub-export --target t --reference-date 2021-01-09 input |
        tail -n +2)" '2021-01-09,0,t,2021-01-09,"a,b",quantile,0.5,1'
    refuses 2 "not a Saturday" hub-export --target t --reference-date 2021-01-10 input
    refuses 1 "no forecast has the origin 2021-01-16" hub-export --target t --reference-date 2021-01-23 input
    refuses 1 "2021-01-10, is not one" hub-export --target t <(sed 3,4d input)
    refuses 1 "takes week totals" hub-export --target t <(sed 's/\t7\t/\t1\t/' input)
    refuses 1 "no missing or negative" hub-export --target t <(sed 's/2\.6/NA/' input)
    refuses 1 "below that of a lower level" hub-export --target t <(cat input &&
        tsv '01 2021-01-09 2021-01-16 7 0.9 2' '01 2021-01-09 2021-01-23 7 0.9 4')
    refuses 1 "no column 'quantile'" hub-export --target t <(cut -f 1-4,6 input)
}

@test "a hub file keeps fractions, names --week-start, and holds no formula" {
    shares=$FAULTS/counts/proportions.tsv
    covid-forecast --origins all "$shares" | forecast-quantiles -q --truth "$shares" | hub-export --target t >one.csv
    covid-forecast --quantiles "$shares" | hub-export --target t >two.csv
    for file in one.csv two.csv; do
        for value in $(tr , '\t' <$file | grep -E 'value|quantile.0\.(25|5|75)\s' | cells value); do
            near "$value" 0.032 0.007
        done
    done
    awk -F '\t' -v OFS='\t' 'NR > 1 { $3 *= 170 } 1' "$shares" | covid-forecast --levels 0.5 >rates.tsv
    same_column value <(hub-export --target t rates.tsv | tr , '\t') rates.tsv 0 cases

    sundays=$FAULTS/counts/sunday-weeks.csv
    submit() { covid-forecast --quantiles | hub-export --target t | sed -n '2s/,.*//p'; }
    equal "$(covid-clean -q "$sundays" | submit)" 2024-01-06
    sed '1s/.*/region,date,cases/' "$sundays" >plain.csv
    refuses 1 "--week-start" hub-export --target t <(covid-forecast --quantiles plain.csv)
    equal "$(covid-clean -q --incident --week-start plain.csv | submit)" 2024-01-06

    for name in '=SUM(A1)' +1 -A @A; do
        refuses 1 "for a formula" hub-export --target t <(sed "s/^A/$name/" rates.tsv)
    done
    refuses 2 "for a formula" hub-export --target '=1' rates.tsv
}

@test "hub-import undoes hub-export, and says what it leaves out" {
    vintages
    mkdir -p output/a-b output/c
    covid-forecast --quantiles cases.tsv >ours.tsv
    covid-forecast --samples 3 cases.tsv >samples.tsv
    hub-export --target t --fractions --samples samples.tsv ours.tsv >output/a-b/2025-02-15-a-b.csv
    echo 2025-02-15,-1,t,2025-02-08,01,quantile,0.5,7 >>output/a-b/2025-02-15-a-b.csv
    echo 2025-02-15,NA,peak,NA,01,quantile,0.5,7 >>output/a-b/2025-02-15-a-b.csv
    touch output/README.md output/c/2025-02-15-c.parquet
    hub-import --target t output 2>notes >back.tsv
    cut -f 2- back.tsv | cmp - ours.tsv
    equal "$(column model back.tsv | uniq)" a-b
    grep -q 'skipped 1 Parquet file' notes
    grep -q 'left out 37 rows of other targets or types, and 1 of weeks already' notes
    sed 's/,quantile,/,Quantile,/; s/,t,/,T,/; y/,./;,/' output/a-b/*.csv >saved.csv
    hub-import -q --target t saved.csv | cut -f 2- | cmp - ours.tsv
    run -1 hub-import --target other output
    [[ $output == *"the targets are: t, peak"* ]]
    same_on_threads hub-import --target 'wk inc hosp' "$SAMPLE/model-output"
    hub-import --target 'wk inc hosp' "$SAMPLE"/model-output/*/*.csv | cmp - one-thread
}

@test "models are ranked by their ratios on common tasks" {
    tsv 'date cases' '2024-06-29 10' '2024-07-06 10' '2024-07-13 10' >truth.tsv
    # With the median alone, a score is the error: a has 1 and 3, b has 2 and 10, and c has 4 of the first.
    tsv 'model origin date quantile cases' 'a 2024-06-29 2024-07-06 0.5 11' 'a 2024-07-06 2024-07-13 0.5 7' \
        'b 2024-06-29 2024-07-06 0.5 12' 'b 2024-07-06 2024-07-13 0.5 20' 'c 2024-06-29 2024-07-06 0.5 14' >all.tsv
    rank=(forecast-rank --truth truth.tsv --baseline b all.tsv)
    "${rank[@]}" 2>notes >ranking.tsv
    grep -q 'left out 1 model with under 75%' notes
    same_column relative_wis ranking.tsv <(tsv relative_wis 0.333333333333 1) 1e-9
    "${rank[@]}" --least 0.5 >ranking.tsv
    equal "$(cells model ranking.tsv), $(cells tasks ranking.tsv)" "a b c, 2 2 1"
    near "$(where model a ranking.tsv | column relative_wis)" "(1 / 12 / 1.5) ^ (1 / 3)" 1e-12
    near "$(where model c ranking.tsv | column relative_wis)" "(8 / 1.5) ^ (1 / 3)" 1e-12
    "${rank[@]}" --per season >ranking.tsv
    equal "$(cells season ranking.tsv)" "2023-24 2023-24 2023-24 2024-25 2024-25"
    same_column relative_wis ranking.tsv <(tsv relative_wis 0.5 1 2 0.3 1) 1e-12
    refuses 1 "the models are: a, b, c" forecast-rank --truth truth.tsv --baseline d all.tsv
}

@test "the sample hub is what its script writes" {
    "$ROOT/tests/forecast/make_hub.sh" hub 3 6 3
    diff -r hub "$SAMPLE"
}

@test "on real hubs the method gives the values of an independent implementation" {
    need_reference
    check() {
        same_column cases <(covid-forecast -q --levels 0.025,0.5,0.975 --origins "$2" "${@:4}" "$HUBS/$1/vintages.tsv" |
            sed '1s/value/cases/' | where region 06 | awk '$3 != 2 && $3 != 3') <(tr ' ' '\n' <<<"cases $3") 5e-5
    }
    check flu 2025-01-04 '2013.9 3519.3 5923.1 632.87 2315.1 7000.7'
    check flu 2025-01-04 '1501.2 3427.1 7223.8 680.12 3819.0 15617' --library "$HUBS/flu-library.tsv"
    check covid 2025-08-30 '1094.8 1656.0 2452.1 971.99 1962.7 3736.0' --library "$HUBS/flu-library.tsv"
}

@test "a slice of FluSight is ranked as by an independent implementation" {
    need_reference
    covid-clean -q --vintages --where target='wk inc flu hosp' "$HUBS/clone/target-data/time-series.csv" >cases.tsv
    hub-import -q --target 'wk inc flu hosp' "$HUBS/clone/model-output" |
        forecast-rank --truth cases.tsv --baseline FluSight-baseline --except US >ranking.tsv
    diff <(cut -f 1,2 ranking.tsv) <(cut -f 1,2 "$EXPECTED/hubs/clone-ranking.tsv")
    same_column relative_wis ranking.tsv "$EXPECTED/hubs/clone-ranking.tsv" 1e-6
    same_column log_relative_wis ranking.tsv "$EXPECTED/hubs/clone-ranking.tsv" 1e-6
}

# bats test_tags=slow
@test "replays of FluSight and the COVID-19 hub reach the published shares of their baselines' scores" {
    need_reference
    # share HUB FROM TO: of the origins in that span.
    share() {
        awk -F '\t' -v from="$2" -v to="$3" 'NR == FNR { baseline[$2, $1, $3] = $4; next }
            $2 >= from && $2 < to && ($1, $2, $3) in baseline { ours += $8; theirs += baseline[$1, $2, $3] }
            END { print ours / theirs }' "$HUBS/$1/reference.tsv" "$1.tsv"
    }
    for promised in '0.648 0.615 0.767' "0.593 0.518 0.767 --library=$HUBS/flu-library.tsv"; do
        read -r first second covid library <<<"$promised"
        for hub in flu covid; do
            covid-forecast -q --quantiles --origins all ${library:+"$library"} "$HUBS/$hub/vintages.tsv" |
                forecast-score -q --truth "$HUBS/$hub/truth.tsv" --by-horizon >$hub.tsv
        done
        between "$(share flu 2023-07-01 2024-07-01)" 0.3 "1.01 * $first"
        between "$(share flu 2024-07-01 2025-07-01)" 0.3 "1.01 * $second"
        between "$(share covid 2025-05-03 2030-01-01)" 0.3 "1.01 * $covid"
    done
}
