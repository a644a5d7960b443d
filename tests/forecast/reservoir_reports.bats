#!/usr/bin/env bats
# What the pipelines larc and backtest say when their method does not win, or does not apply.

load ../helpers

FEW_SETTINGS=(FORGET=1 WINDOWS=6 POINTS=10 'TRAIN=esn-train --nodes 20' FORGET_ORIGINS=last ORIGINS=::20)

# bats test_tags=slow
@test "backtest: regions such as 1001.0 keep their spelling, and the finding agrees with the table" {
    phasepipe backtest "INPUT=$FAULTS/pipelines/float-fips.csv" "${FEW_SETTINGS[@]}" FOCUS=1003.0
    equal "$(cells region out/backtest/regions.tsv)" "1001.0 1003.0 overall"
    equal "$(where panel 2 out/backtest/panels.tsv | column region | sort -u)" 1003.0
    where region overall out/backtest/regions.tsv >overall.tsv
    between "$(column nmae_of_the_line overall.tsv)" 0 "$(column nmae overall.tsv)"
    grep -q "^With the thesis's settings the reservoir does not beat a straight line" out/backtest/finding.txt
    grep -q "It read 280 counts of 2 regions, from 2020-03-01 to 2020-07-18" out/backtest/report.html
}

# bats test_tags=slow
@test "backtest: a lower median is no win if most regions lose" {
    finding() {
        printf '%s\n' region,forecasts,cumulative_error,cumulative_error_of_the_line,nmae,nmae_of_the_line \
            "a,9,1,1,$1,0.2" "b,9,1,1,$2,0.7" overall,18,1,1,0.5,0.6 |
            mlr --csv put -q -f "$BATS_TEST_DIRNAME/../../pipelines/backtest/finding.mlr"
    }
    finding 0.3 0.9 | grep -q 'the reservoir does not clearly beat a straight line'
    finding 0.1 0.6 | grep -q 'the reservoir beats a straight line'
}

# bats test_tags=slow
@test "larc: on pure noise, the plain mean wins and the report says so" {
    gen-cases --regions 1 --days 200 |
        awk -v OFS='\t' 'NR > 1 { state = (state * 1103 + 12345) % 65521; $3 = 700 + state % 600 } 1' >noise.tsv
    phasepipe larc INPUT=noise.tsv 'TRAIN=esn-train --train 40 --nodes 20' 'EMBED=larc-embed --steps 50' finding.txt
    between "$(where method mean out/larc/errors.tsv | column cumulative_error)" 0 \
        "$(where method larc out/larc/errors.tsv | column cumulative_error)"
    grep -q "^From 5 points, LARC does not beat their plain mean" out/larc/finding.txt
}

# bats test_tags=slow
@test "both say that there is no backtest of a short series" {
    gen-cases --regions 1 --days 20 >short.tsv
    phasepipe larc INPUT=short.tsv
    phasepipe backtest INPUT=short.tsv "${FEW_SETTINGS[@]}"
    for name in larc backtest; do
        grep -A 1 'class="finding"' out/$name/report.html | grep -q "There is no backtest"
    done
}
