#!/usr/bin/env bats

load ../helpers

@test "both transforms give the worked values" {
    tsv cases 10 12 15 11 18 20 26 >input
    near "$(covid-transform --window 6 input | column growth_average6_shift1)" 0.17391304 1e-8
    near "$(covid-transform --window 6 --method local input | column growth_local6_shift1)" 0.12021531 1e-8
    same_column growth_local1_shift1 <(covid-transform --window 1 --method local input) \
        <(covid-transform --window 1 input) 1e-14 growth_average1_shift1
    # After a burst the level is half the mean, 361 / 12, and the slope is -117 / 7.
    tsv cases 152 58 74 71 0 0 0 >input
    near "$(covid-transform --window 6 --method local input |
        column growth_local6_shift1)" "-646 / 28 / (361 / 12)" 1e-12
}

@test "a transform piped into its inverse gives the counts back, gaps included" {
    gen-cases --regions 2 --days 40 | covid-clean -q | sed '20s/[0-9]*$/NA/' >cases.tsv
    covid-transform --shift 0.5 cases.tsv | covid-transform --invert --history cases.tsv >back.tsv
    same_column cases back.tsv <(grep -v '2020-03-0[1-7]' cases.tsv) 1e-9
    head -n 5 cases.tsv >short.tsv
    refuses 1 "must be the series that was transformed" covid-transform --invert --history short.tsv \
        <(covid-transform cases.tsv)
}
