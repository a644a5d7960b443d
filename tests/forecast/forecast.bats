#!/usr/bin/env bats
# Baselines and scores.

load ../helpers

@test "baselines continue exact lines, parabolas and weeks" {
    awk 'BEGIN { print "time,line,square"; for (t = 1; t <= 20; t++) print t "," 41 - 2 * t "," t * t }' >input
    equal "$(trend-predict --horizon 2 input | cells line)" "0 0"
    equal "$(trend-predict --horizon 2 --allow-negative input | cells line)" "-1 -3"
    equal "$(trend-predict --horizon 2 --method quadratic input | cells square)" "441 484"
    equal "$(trend-predict --horizon 8 --method seasonal input | cells line)" "13 11 9 7 5 3 1 13"
    equal "$(trend-predict --horizon 1 --origins 12:18:3 input | cells origin)" "12 15 18"
}

@test "weekly series forecast four weeks and bridge a missing one" {
    tsv 'date cases' '2021-01-02 10' '2021-01-09 NA' '2021-01-16 30' >input
    diff <(trend-predict --points 3 --origins all input) <(tsv 'origin horizon date days cases' \
        '2021-01-16 1 2021-01-23 7 40' '2021-01-16 2 2021-01-30 7 50' \
        '2021-01-16 3 2021-02-06 7 60' '2021-01-16 4 2021-02-13 7 70')
}

@test "scores follow their definitions" {
    tsv 'time x' '1 10' '2 20' '3 30' '4 0' '5 NA' '6 5' >truth
    tsv 'origin time days x' '0 1 1 14' '0 2 1 10' '1 3 2 40' '2 3 1 NA' '3 4 1 2' '4 5 1 9' '4 6 1 6' '5 7 1 1' \
        >forecast
    diff <(forecast-score --truth truth forecast) <(tsv 'origin n cumulative_error nmae mae mse' \
        '0 2 0.2 0.466666666666667 7 58' '1 1 0.2 0.2 10 100' '2 1 Inf Inf Inf Inf' '3 1 NA NA 2 4' '4 1 0.2 0.2 1 1')
    forecast-score --truth truth --summary forecast >summary
    equal "$(cut -f 1-5 summary | tail -n 1 | xargs)" "5 1 0.2 0.333333333333333 7"
    tsv 'origin time days x' '1 3 2 30' >baseline
    forecast-score --truth truth --summary --baseline baseline forecast >summary
    equal "$(column common summary) $(column mae_ratio summary) $(column mse_ratio summary)" "1 0.5 0.25"
    equal "$(forecast-score --truth truth --summary --by-horizon forecast | cells origins)" "4 2"
}

@test "one region's series is not taken for the truth of many" {
    gen-cases --regions 4 --days 120 | covid-clean -q >cases.tsv
    where region synthetic-1 cases.tsv | cut -f 2,3 >one.tsv
    refuses 1 "no column 'region', but" forecast-score --truth one.tsv <(trend-predict cases.tsv)
}
