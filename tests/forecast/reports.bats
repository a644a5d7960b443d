#!/usr/bin/env bats
# The pipelines forecast and hub: what their reports say, also when there is nothing good to say.
# bats file_tags=slow

load ../helpers

# says PIPELINE PATTERN VARIABLE=value...: the report's first sentence matches.
says() {
    phasepipe "$1" "${@:3}" finding.txt
    sed -n '1s/\. .*//; 1p' "out/$1/finding.txt" | tee /dev/stderr | grep -qE "$2"
}

@test "forecast: the first sentence says what was read, and when the forecaster wins nothing or does not apply" {
    gen-cases --regions 2 --days 70 >input.tsv
    quick=(INPUT=input.tsv THESIS=trend-predict)
    says forecast '^On 2 regions from 2020-03-01 to 2020-05-09 \(140 rows\), the forecaster was .*better than' \
        "${quick[@]}"
    says forecast 'beat neither simple rival: it was worse than' "${quick[@]}" \
        'FORECAST=trend-predict --method quadratic'
    says forecast '^There is no backtest' "${quick[@]}" ORIGINS=2020-05-08:
    says forecast '^There is no forecast for the 2 regions' "${quick[@]}" AS_OF=2020-03-02
    run ! phasepipe forecast "${quick[@]}" AS_OF=2030-01-01
    [[ $output == *"the data run from 2020-03-01 to 2020-05-09"* && ! -e out/forecast/report.html ]]
}

@test "forecast: regions that look like numbers stay names" {
    gen-cases --regions 3 --days 70 | sed 's/synthetic-1/1.0/; s/synthetic-2/01/; s/synthetic-3/1/' >input.tsv
    phasepipe forecast INPUT=input.tsv THESIS=trend-predict 'TARGET=wk inc case'
    grep -q '^On 3 regions' out/forecast/finding.txt
    grep -q 'Locations: 3\.' out/forecast/submission.txt
    equal "$(column region out/forecast/curves.tsv | LC_ALL=C sort -u | xargs)" "01 1 1.0"
}

@test "forecast: the figures mark the dates that are missing or were repaired" {
    gen-cases --regions 1 --days 60 | sed '/2020-04-20/d; /2020-04-24/s/[0-9]*$/-50/' >input.tsv
    phasepipe forecast INPUT=input.tsv THESIS=trend-predict forecast.svg
    equal "$(where mark missing out/forecast/curves.tsv | cells date)" 2020-04-20
    equal "$(where mark repaired out/forecast/curves.tsv | cells date)" 2020-04-24
    # gnuplot's symbols 1 and 5 are the cross and the ring.
    equal "$(grep -oE "href='#gpPt[15]' transform='translate" out/forecast/forecast.svg | tr -dc 15)" 15
}

@test "hub: the first sentence gives the place, and says when the forecaster wins nothing or cannot be ranked" {
    says hub "^In a replay of 6 rounds of 'wk inc hosp' in 3 locations up to 2025-02-08, .* place [1-3] of 4"
    # A forecaster of the user's sees each vintage alone.
    cat >wild.sh <<'END'
tee -a seen.tsv | trend-predict --method flat | awk -F '\t' -v OFS='\t' 'NR > 1 { $6 *= 5 } 1'
END
    says hub "your-model beats none of the hub's 3 ranked models, and is no better than the baseline" \
        'FORECAST=bash wild.sh'
    equal "$(head -n 1 seen.tsv | xargs)" "region date cases"
    equal "$(grep -P '^01\t2025-01-04' seen.tsv | uniq | cut -f 3 | xargs)" \
        "$(grep ',2025-01-04,01,' "$ROOT/samples/hub/target-data/time-series.csv" | cut -d , -f 5 | xargs)"

    cp -r "$ROOT/samples/hub" .
    sed -i '/^2025/d; /^2024-12-[12]/d' hub/target-data/time-series.csv
    says hub '^There is no ranking of phasepipe .* too few forecasts' HUB=hub
    rm -r hub/model-output/*
    phasepipe hub HUB=hub
    grep -q "There is no ranking, since the hub has no team's forecasts" out/hub/report.html
    grep -q 'ready for the reference date 2024-12-07' out/hub/report.html
}

@test "hub: a slice of FluSight gives a submission that its tasks.json allows" {
    need_reference
    phasepipe hub "HUB=$DATA/hubs/clone"
    equal "$(column model out/hub/ranking.tsv | grep -c .)" 7
    equal "$(cells horizon out/hub/horizons.tsv)" "1 2 3 4"
    mlr --icsv --ojson -S cat out/hub/submission.csv | sed -E 's/("(value|horizon)": )"(.*)"/\1\3/' |
        mlr --json put -q -f "$ROOT/tests/forecast/submission.mlr" \
            "$DATA/hubs/clone/hub-config/tasks.json" /dev/stdin >verdict
    equal "$(grep -v '^[][]$' verdict | sort | xargs)" "pmf: 20 valid quantile: 20 valid sample: 20 valid"
}

@test "hub: names that are markup or shell code stay text" {
    cp -r "$ROOT/samples/hub" 'my hub'
    # shellcheck disable=SC2016  # none of this may be expanded
    odd='<script>`touch ran`$(touch ran)'
    for file in 'my hub'/model-output/Team1-trend/*; do mv "$file" "${file%Team1-trend.csv}$odd.csv"; done
    phasepipe hub 'HUB=my hub' "NAME=<img src=x>'\""
    equal "$(find . -name ran)" ""
    run -1 grep -E '<script|<img|Nothing to draw' out/hub/report.html
    grep -q 'takes place' out/hub/report.html
}
