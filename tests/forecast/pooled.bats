#!/usr/bin/env bats
# The pooled forecaster, quantiles, interval scores and hub files.

load ../helpers

sample() {
    gen-cases --regions 11 --days 140 | covid-clean -q >cases.tsv
}

# after_weeks 'WEEK' COUNT...: ten such weeks, then the other counts.
after_weeks() {
    echo cases
    { yes "$1" || true; } | head -n 10 | tr ' ' '\n'
    shift
    (($# == 0)) || printf '%s\n' "$@"
}

first_week() {
    covid-forecast --weekly --horizon 1 | column cases
}

@test "batch reports, false zeros, a backlog and a correction leave the forecast near the usual" {
    after_weeks '0 0 0 700 0 0 0' | covid-forecast >forecast.tsv
    equal "$(column cases forecast.tsv | xargs printf '%.0f ')" "1 1 1 694 1 1 1 "
    week='590 440 266 520 701 653 600'
    for end in '0 0 0 0 0 0 0' '0 0 0 0 0 0 0 590' '0 0 0 0 0 0 0 4360 440' '590 440 266 46263' \
        '590 440 266 46263 701 653' '590 -40527 266' '590 NA NA 520'; do
        # shellcheck disable=SC2086
        near "$(after_weeks "$week" $end | first_week)" 3770 "0.15 * 3770"
    done
    # shellcheck disable=SC2046
    between "$(after_weeks "$week" $(printf '0 %.0s' {1..30}) | first_week)" 0 0.5
    for last in 0 6000; do
        near "$(tsv 'week cases' '1 500' '2 510' '3 490' '4 505' "5 $last" | first_week)" 500 50
    done
}

@test "a five-week-old outbreak in one region goes on growing, and its intervals hold the truth" {
    awk 'BEGIN { print "cases"; for (t = 0; t < 63; t++) print int(3 * exp(0.06 * t)) }' >whole.tsv
    head -n 36 whole.tsv >cases.tsv
    covid-forecast --weekly --origins all cases.tsv | forecast-quantiles --truth cases.tsv --origins last >quantiles.tsv
    read -r first second third fourth < <(where quantile 0.5 quantiles.tsv | cells cases)
    last=$(tail -n 7 cases.tsv | paste -sd +)
    between "$first" "1.1 * ($last)" "1.6 * ($last)"
    between "$second" "$first" "$third"
    between "$fourth" "$third" "5.4 * ($last)"
    equal "$(forecast-score --truth whole.tsv --horizon 2 quantiles.tsv | column coverage_90)" 1
}

@test "days add up to the week totals, and one week of data is enough" {
    sample
    covid-forecast --horizon 14 cases.tsv | column cases |
        awk 'BEGIN { print "cases" } { sum += $1 } NR % 7 == 0 { printf "%.15g\n", sum; sum = 0 }' >sums.tsv
    same_column cases sums.tsv <(covid-forecast --weekly --horizon 2 cases.tsv) 1e-12
    near "$(tsv cases 1 2 3 4 5 6 7 | first_week)" 28 1e-9
    equal "$(tsv cases 1 2 3 4 5 6 | covid-forecast 2>notes | wc -l)" 1
    grep -q 'each needs 7 rows' notes
    equal "$(tsv 'region date cases' | covid-forecast | xargs)" "region origin horizon date days cases"
    refuses 1 "are 3 days apart" covid-forecast <(tsv 'date cases' '2021-01-01 4' '2021-01-04 5')
}

@test "no forecast or quantile changes with the future, in any region" {
    sample
    # One region is in a gap at the origins, and one starts after them.
    awk -F '\t' -v OFS='\t' '$1 ~ /-02$/ && $2 > "2020-05-14" && $2 < "2020-05-25" { $3 = "NA" }
        !($1 ~ /-03$/ && $2 < "2020-06-01")' cases.tsv >whole.tsv
    grep -q NA whole.tsv
    awk -F '\t' -v OFS='\t' 'NR > 1 && $2 > "2020-05-20" { $3 = NR % 7 ? 3 * $3 + 1 : "NA" } 1' whole.tsv >changed.tsv
    awk -F '\t' 'NR == 1 || $2 <= "2020-05-20"' whole.tsv >cut.tsv
    for file in whole changed cut; do
        covid-forecast --origins :2020-05-20 --horizon 28 $file.tsv >$file.out
        for method in pooled own; do
            covid-forecast --weekly --origins all $file.tsv |
                forecast-quantiles --truth $file.tsv --method $method --origins 2020-05-10:2020-05-20 >>$file.out
        done
    done
    between "$(wc -l <whole.out)" 35000 45000
    cmp whole.out changed.out
    cmp whole.out cut.out
    diff <(covid-forecast cut.tsv | where origin 2020-05-20) <(covid-forecast --origins all whole.tsv |
        where origin 2020-05-20)
}

@test "a pool of hundreds of regions depends on neither threads nor regions that start later" {
    gen-cases --regions 600 --days 60 | awk -F '\t' '!($1 ~ /7$/ && $2 < "2020-04-20")' >whole.tsv
    awk -F '\t' 'NR == 1 || $2 < "2020-04-20"' whole.tsv >cut.tsv
    same_on_threads covid-forecast -q --origins all whole.tsv
    cmp <(covid-forecast -q cut.tsv) <(where origin 2020-04-19 one-thread)
}

@test "quantiles never cross, centre on the forecast, and depend on neither threads nor the route" {
    sample
    same_on_threads covid-forecast --origins all cases.tsv
    mv one-thread backtest.tsv
    covid-forecast cases.tsv >forecast.tsv
    for method in pooled own; do
        quantiles=(forecast-quantiles --truth cases.tsv --method "$method")
        same_on_threads "${quantiles[@]}" --origins ::10 backtest.tsv
        awk -F '\t' 'NR > 1 && ($7 < 0 || $7 == "NA" || $6 > level && $7 < value) { exit 1 }
            { level = $6 + 0; value = $7 + 0 } END { if (NR < 10000) exit 1 }' one-thread
        "${quantiles[@]}" --origins last backtest.tsv >last.tsv
        cmp last.tsv <("${quantiles[@]}" --backtest backtest.tsv forecast.tsv)
        same_column cases <(where quantile 0.5 last.tsv) forecast.tsv 0
    done
    refuses 1 "run the forecaster with --origins all" forecast-quantiles --truth cases.tsv forecast.tsv
    refuses 1 "have quantiles already" forecast-quantiles --truth cases.tsv last.tsv
    refuses 2 "must rise" forecast-quantiles --truth cases.tsv --levels 0.5,0.1 backtest.tsv
}

@test "the hubs' baseline has the quantiles of the past changes, taken with both signs" {
    tsv 'time cases' '1 10' '2 11' '3 9' '4 13' >cases.tsv
    # The median and quartiles of -4 -2 -1 1 2 4, as R gives them.
    equal "$(trend-predict --method flat --horizon 1 --origins all cases.tsv |
        forecast-quantiles --truth cases.tsv --method own --levels 0.1,0.25,0.5,0.55,0.75 | cells cases)" \
        "10 11.25 13 13.5 14.75"
}

@test "interval scores follow their definitions" {
    tsv 'time x' '1 10' '2 30' >truth
    tsv 'origin time quantile x' '0 1 0.05 2' '0 1 0.25 8' '0 1 0.5 9' '0 1 0.75 10' '0 1 0.95 20' \
        '0 2 0.95 40' '0 2 0.75 20' '0 2 0.5 16' '0 2 0.25 12' '0 2 0.05 10' >forecast
    # As Bracher et al. (2021) write it: (|error| / 2 + sum alpha / 2 interval score) / 2.5.
    forecast-score --truth truth --by-horizon forecast >scores
    same_column wis scores <(tsv wis "$(awk 'BEGIN { print (0.5 + 0.25 * 2 + 0.05 * 18) / 2.5 }')" \
        "$(awk 'BEGIN { print (7 + 0.25 * (8 + 4 * 10) + 0.05 * 30) / 2.5 }')") 1e-12
    equal "$(cells coverage_50 scores), $(cells coverage_90 scores), $(cells mae scores)" "1 0, 1 1, 1 14"
    tsv 'origin time x' '0 1 14' '0 2 26' >points
    near "$(forecast-score --truth truth --baseline points --summary forecast |
        column wis_ratio)" "(0.76 + 8.2) / 8" 1e-12
    equal "$(grep -v '0\.05' forecast | forecast-score --truth truth | column coverage_90)" NA
    equal "$(sed '2s/2$/NA/' forecast | forecast-score --truth truth | column wis)" Inf
    refuses 1 "lack the level 0.5" forecast-score --truth truth <(grep -v '0\.5' forecast)
    refuses 1 "this level is also on line" forecast-score --truth truth <(sed 2p forecast)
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

# bats test_tags=slow
@test "on the states in 2021-22 it halves the line's errors, and its intervals beat a flat forecast's" {
    need_reference
    covid-clean "$DATA/cases/nyt-us-states.csv" | grep -vE '^(American Samoa|Guam|Northern|Puerto|Virgin Is)' >cases.tsv
    origins=2020-12-31:2022-12-30
    covid-forecast --origins $origins cases.tsv |
        forecast-score --truth cases.tsv --summary --baseline <(trend-predict --origins $origins cases.tsv) |
        where region overall >scores.tsv
    between "$(column cumulative_error_median scores.tsv)" 0 0.15
    between "$(column nmae_median scores.tsv)" 0 0.26
    between "$(column cumulative_error_ratio scores.tsv)" 0 0.5
    between "$(column nmae_ratio scores.tsv)" 0 0.5

    saturdays=(forecast-quantiles --truth cases.tsv --weekly --origins 2021-01-02:2022-12-30:7)
    trend-predict --method seasonal --horizon 28 --origins all cases.tsv | "${saturdays[@]}" --method own >flat.tsv
    covid-forecast --weekly --origins all cases.tsv | "${saturdays[@]}" >ours.tsv
    between "$(forecast-score --truth cases.tsv --baseline flat.tsv --summary ours.tsv | column wis_ratio |
        tail -n 1)" 0 0.85
    forecast-score --truth cases.tsv --baseline flat.tsv --summary --by-horizon ours.tsv |
        where region overall >weeks.tsv
    equal "$(cells horizon weeks.tsv)" "1 2 3 4"
    for ratio in $(cells wis_ratio weeks.tsv) $(cells mae_ratio weeks.tsv); do
        between "$ratio" 0 1
    done
    # As tests/README.md reports them. Week 3 is just under 87%.
    same_column coverage_90_mean weeks.tsv <(tsv coverage_90_mean 0.887 0.874 0.866 0.871) 0.002
}
