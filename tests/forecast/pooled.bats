#!/usr/bin/env bats
# The pooled forecaster, quantiles and interval scores.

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
    covid-forecast --weekly --quantiles cases.tsv >quantiles.tsv
    read -r first second third fourth < <(where quantile 0.5 quantiles.tsv | cells cases)
    last=$(tail -n 7 cases.tsv | paste -sd +)
    between "$first" "1.1 * ($last)" "1.6 * ($last)"
    between "$second" "$first" "$third"
    between "$fourth" "$third" "5.4 * ($last)"
    equal "$(forecast-score --truth whole.tsv quantiles.tsv | column coverage_90)" 1
}

@test "an outbreak that doubles is forecast to go on" {
    # The next day's count is 1,016.
    near "$(covid-forecast --horizon 1 "$FAULTS/counts/doubling.csv" | column cases)" 1016 50
    near "$({ tsv 'week cases' && for i in {0..11}; do tsv "$i $((2 ** i))"; done; } | first_week)" 4096 100
}

@test "a short daily series goes on from its last day, up or down, and keeps its weekdays" {
    for rate in 0.18 -0.12; do
        for days in 9 16 21 30; do
            awk -v rate=$rate -v days=$days '
                function at(day) { return 3000 * exp(rate * day) * (day % 7 == 3 && days > 20 ? 0.5 : 1) }
                BEGIN { print "day\tcases"
                    for (day = 0; day < days + 3; day++) print day "\t" int(at(day)) }' >whole.tsv
            head -n -3 whole.tsv | covid-forecast -q --incident --horizon 3 | column cases >ahead
            # Growth is damped, so allow a quarter.
            for ratio in $(tail -n 3 whole.tsv | paste - ahead | awk '{ print $3 / $2 }'); do
                between "$ratio" 0.75 1.25
            done
        done
    done
}

@test "missing days are bridged, and running totals are refused" {
    for name in blank-days absent-days; do
        for value in $(covid-clean -q "$FAULTS/counts/$name.csv" | covid-forecast -q | cells cases); do
            near "$value" 1000 50
        done
    done
    near "$(covid-clean -q "$FAULTS/counts/na-days.csv" | first_week)" 214 10
    for value in $(after_weeks '1000 NA 1000 1000 NA 1000 1000' | covid-forecast -q | cells cases); do
        near "$value" 1000 1
    done
    (echo cases && seq 100 7 700) >totals.tsv
    refuses 1 "running totals" covid-forecast totals.tsv
    between "$(covid-forecast --incident --horizon 1 totals.tsv | column cases)" 650 800
}

@test "an origin outside the data is refused, with their span" {
    sample
    for tool in covid-forecast trend-predict; do
        refuses 1 "the data run from 2020-03-01 to 2020-07-18" "$tool" --origins 2030-01-01 cases.tsv
    done
}

@test "a series that is no counts gives the same forecast in any unit" {
    sample
    for weekly in 0 1; do
        for factor in 0.37 1.3e-5 4100.7; do
            awk -F '\t' -v OFS='\t' -v factor=$factor -v weekly=$weekly '
                NR == 1 { print }
                NR > 1 && (!weekly || NR % 7 == 1) { print $1, $2, sprintf("%.17g", ($3 + NR % 3 / 7) * factor) }' \
                cases.tsv >scaled.tsv
            { covid-forecast -q --quantiles scaled.tsv && covid-forecast -q --origins ::3 scaled.tsv |
                forecast-quantiles -q --truth scaled.tsv --origins last | tail -n +2; } | where fractions 1 |
                awk -F '\t' -v factor=$factor '{ print NR == 1 ? $7 : sprintf("%.15g", $7 / factor) }' >$factor.tsv
            same_column cases $factor.tsv 0.37.tsv 1e-6
        done
        between "$(wc -l <0.37.tsv)" 2000 4000
    done
}

@test "quantiles centre on the median, and weeks past the fourth stay level and grow less sure" {
    sample
    for weekly in --weekly -q; do
        same_on_threads covid-forecast $weekly --quantiles --horizon 9 --origins ::20 cases.tsv
        same_column cases <(where quantile 0.5 one-thread) \
            <(covid-forecast $weekly --horizon 9 --origins ::20 cases.tsv) 1e-9
        awk -F '\t' 'NR > 1 && ($7 < 0 || $7 == "NA" || $6 > level && $7 < value) { exit 1 }
            { level = $6 + 0; value = $7 + 0 }' one-thread
    done
    covid-forecast --weekly --levels 0.5,0.9 --horizon 6 cases.tsv | where region synthetic-01 >far.tsv
    read -r _ _ _ fourth fifth sixth < <(where quantile 0.5 far.tsv | cells cases)
    equal "$fifth $sixth" "$fourth $fourth"
    read -r _ _ _ fourth fifth sixth < <(where quantile 0.9 far.tsv | cells cases)
    between "$fifth" "1.01 * $fourth" "0.99 * $sixth"
}

@test "samples are the quantiles in another order, linked across weeks and regions" {
    sample
    same_on_threads covid-forecast --samples 50 cases.tsv
    same_column cases <(head -n 1 one-thread && tail -n +2 one-thread | sort -k 1,1 -k 3,3n -k 7,7g) \
        <(covid-forecast --weekly --levels 0.01:0.99:0.02 cases.tsv) 1e-9
    run -1 cmp -s one-thread <(covid-forecast --samples 50 --seed 2 cases.tsv)
    # A region's copy has its samples, and a sample that is high in week 3 is mostly so in week 4.
    sed -n 's/^synthetic-01/copy/p' cases.tsv | cat cases.tsv - | covid-forecast --samples 200 >linked.tsv
    same_column cases <(where region copy linked.tsv) <(where region synthetic-01 linked.tsv) 1e-9
    high() { where horizon "$1" linked.tsv | grep ^copy | sort -k 7,7gr | awk 'NR <= 100 { print $6 }' | sort; }
    between "$(comm -12 <(high 3) <(high 4) | wc -l)" 70 100
    equal "$(head -n 36 cases.tsv | covid-forecast --samples 5 2>notes | wc -l)" 1
    grep -q 'samples need 6 weeks' notes
    equal "$(head -n 43 cases.tsv | covid-forecast --samples 5 | wc -l)" 21
}

@test "days add up to the week totals, and one week of data is enough" {
    sample
    covid-forecast --horizon 14 cases.tsv | column cases |
        awk 'BEGIN { print "cases" } { sum += $1 } NR % 7 == 0 { printf "%.15g\n", sum; sum = 0 }' >sums.tsv
    same_column cases sums.tsv <(covid-forecast --weekly --horizon 2 cases.tsv) 1e-12
    near "$(tsv cases 3 4 5 4 5 4 3 | first_week)" 28 1e-9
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
        covid-forecast --origins 2020-05-20 --quantiles $file.tsv >>$file.out
        for method in pooled own; do
            covid-forecast --weekly --origins all $file.tsv |
                forecast-quantiles --truth $file.tsv --method $method --origins 2020-05-10:2020-05-20 >>$file.out
        done
    done
    between "$(wc -l <whole.out)" 35000 47000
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
    equal "$(cells coverage_95 scores)" "NA NA"
    equal "$(sed 's/0\.05/0.025/; s/0\.95/0.975/' forecast | forecast-score --truth truth | column coverage_95)" 1
    logs() { awk -F '\t' -v OFS='\t' 'NR > 1 { $NF = sprintf("%.17g", log($NF + 1)) } 1' "$1"; }
    for name in wis mae; do
        same_column $name <(forecast-score --truth truth --scale log forecast) \
            <(logs forecast | forecast-score --truth <(logs truth)) 1e-12
    done
    tsv 'origin time x' '0 1 14' '0 2 26' >points
    near "$(forecast-score --truth truth --baseline points --summary forecast |
        column wis_ratio)" "(0.76 + 8.2) / 8" 1e-12
    equal "$(grep -v '0\.05' forecast | forecast-score --truth truth | column coverage_90)" NA
    equal "$(sed '2s/2$/NA/' forecast | forecast-score --truth truth | column wis)" Inf
    refuses 1 "lack the level 0.5" forecast-score --truth truth <(grep -v '0\.5' forecast)
    refuses 1 "this level is also on line" forecast-score --truth truth <(sed 2p forecast)
}

# bats test_tags=slow
@test "on the states in 2021-22 it halves the line's errors, and its intervals beat a flat forecast's" {
    need_reference
    covid-clean "$DATA/cases/nyt-us-states.csv" | grep -vE '^(American Samoa|Guam|Northern|Puerto|Virgin Is)' >cases.tsv
    origins=2020-12-31:2022-12-30
    covid-forecast --origins $origins cases.tsv |
        forecast-score --truth cases.tsv --summary --baseline <(trend-predict --origins $origins cases.tsv) |
        where region overall >scores.tsv
    between "$(column cumulative_error_median scores.tsv)" 0 0.141
    between "$(column nmae_median scores.tsv)" 0 0.252
    between "$(column cumulative_error_ratio scores.tsv)" 0 0.5
    between "$(column nmae_ratio scores.tsv)" 0 0.5

    saturdays=(--weekly --origins 2021-01-02:2022-12-30:7)
    trend-predict --method seasonal --horizon 28 --origins all cases.tsv |
        forecast-quantiles --truth cases.tsv "${saturdays[@]}" --method own >flat.tsv
    between "$(covid-forecast --quantiles "${saturdays[@]}" cases.tsv |
        forecast-score --truth cases.tsv --baseline flat.tsv --summary | column wis_ratio | tail -n 1)" 0 0.65
}

# bats test_tags=slow
@test "intervals cover as often as the manual says" {
    "$ROOT/tests/validate.sh" "$PHASEPIPE_BIN/.." quick forecast
}
