#!/usr/bin/env bats

load ../helpers

# counts 'DATE VALUE'...: a file without regions, for March 2020.
counts() {
    tsv 'date cases' "${@/#/2020-03-}" >input
}

@test "totals: the first date gives no row, a late region had 0, and a gap carries forward" {
    printf '%s\n' date,state,fips,cases,deaths 2020-03-01,B,1,5,0 2020-03-02,B,1,7,0 \
        2020-03-03,A,2,4,0 2020-03-04,B,1,10,0 2020-03-04,A,2,9,0 >input
    diff <(covid-clean input) <(tsv 'region date cases' 'A 2020-03-02 0' 'A 2020-03-03 4' \
        'A 2020-03-04 5' 'B 2020-03-02 2' 'B 2020-03-03 0' 'B 2020-03-04 3')
}

@test "new cases: a missing day or week is NA, and a series ends at its last value" {
    counts '01 5' '02 3' '04 6' '05 NA'
    equal "$(covid-clean input 2>notes | cells cases)" "5 3 NA 6"
    grep -q "took 1 absent row as missing (see --absent), first for 'all' on 2020-03-03" notes
    equal "$(covid-clean --absent zero input | cells cases)" "5 3 0 6"
    equal "$(covid-clean --absent zero --blank zero input | cells cases)" "5 3 0 6 0"
    counts '01 5' '08 3' '22 6' '29 NA'
    equal "$(covid-clean input | cells cases)" "5 3 NA 6"
}

@test "a large total after blank cells is not one day's cases" {
    counts '01 NA' '02 90000' '03 90100' '04 90300'
    equal "$(covid-clean --cumulative input | cells cases)" "100 200"
    counts '01 NA' '02 3' '03 4'
    equal "$(covid-clean --cumulative input | cells cases)" "3 1"
}

@test "a weekly file with a shifted date is not taken for a daily one" {
    tsv 'date cases' 2020-{03-01,03-08,03-15,03-23,03-29,04-05,04-12}' 5' >input
    refuses 1 "weekly, but 2020-03-23 falls on another weekday" covid-clean --incident input
}

@test "it never guesses that counts are totals" {
    counts '01 1' '02 3' '03 8'
    refuses 1 "--cumulative if they are, or --incident" covid-clean input
    equal "$(covid-clean --cumulative input | cells cases)" "2 5"
    equal "$(covid-clean --incident input | cells cases)" "1 3 8"
}

@test "negative counts are zeroed, spread or kept" {
    counts '01 10' '02 30' '03 -20' '04 5'
    equal "$(covid-clean input | cells cases)" "10 30 0 5"
    equal "$(covid-clean --negative spread input | cells cases)" "5 15 0 5"
    equal "$(covid-clean --negative keep input | cells cases)" "10 30 -20 5"
}

@test "columns of dates are summed by region before negative counts are judged" {
    printf '%s\n' county,state,3/12/20,3/13/20,3/14/20 x,A,5,3,9 y,A,0,4, z,B,1,2,3 >input
    equal "$(covid-clean --cumulative input | cells cases)" "2 6 1 1"
    equal "$(covid-clean --cumulative --region county,state input | column region | uniq | xargs)" "x, A y, A z, B"
}

@test "--wide, --only and --total" {
    printf '%s\n' 'When,"B, C",A,World' 2020-03-01,5,,50 2020-03-02,1,7,40 2020-03-03,2,3,60 >input
    equal "$(covid-clean --wide --total Sum input | where region Sum | cells cases)" "8 5"
    equal "$(covid-clean --wide --only 'b, c,World' input | column region | uniq | xargs)" "B, C World"
    refuses 1 "no region 'D'" covid-clean --wide --only A,D input
}

@test "a region typed in another case is the same region" {
    printf '%s\n' date,state,cases 2020-03-01,Curaçao,1 2020-03-02,CURAÇAO.,3 2020-03-03,Curaçao,7 >input
    diff <(covid-clean --cumulative input) <(tsv 'region date cases' 'Curaçao 2020-03-02 2' 'Curaçao 2020-03-03 4')
}

@test "so it is among strata and in a line list, unless both spellings have one date and stratum" {
    equal "$(sed 2s/Aland/ALAND/ "$FAULTS/counts/strata.csv" | covid-clean --incident | cells cases)" "8 11 8"
    equal "$(sed 2s/North/north./ "$FAULTS/counts/line-list.csv" | covid-clean --line-list | cells cases)" "2 1 0 3"
    equal "$(sed '2{p;s/Aland/ALAND/}' "$FAULTS/counts/strata.csv" | covid-clean --incident --absent missing |
        cells cases)" "2 8 11 8"
}

@test "repeats, mistyped years, day numbers and thousands are refused" {
    counts '01 5' '02 3' '01 6'
    refuses 1 "input:4: column 'date': 2020-03-01 is also on line 2" covid-clean input
    tsv 'date cases' '2020-03-01 5' '2020-03-02 3' '2002-03-03 4' >input
    refuses 1 "is a year mistyped?" covid-clean input
    tsv 'date cases' '43891 5' '43892 3' >input
    refuses 1 "spreadsheet's day number" covid-clean input
    counts '01 999' '02 1.234' '03 20'
    refuses 1 "could be 1.234 or 1234" covid-clean input
}

@test "synthetic totals clean to the synthetic new cases, on any number of threads" {
    gen-cases --regions 60 --cumulative >totals.tsv
    diff <(covid-clean --cumulative --negative keep totals.tsv) <(gen-cases --regions 60 | grep -v 2020-03-01)
    same_on_threads covid-clean --cumulative totals.tsv
    same_on_threads gen-cases
    same_in_shards gen-cases
    gen-cases --regions 8 --days 300 | cmp - "$ROOT/samples/cases.tsv"
}

@test "published files of new cases keep every case" {
    need_reference
    while read -r file separator name; do
        expected=$(mlr --icsv --ifs "$separator" --otsv stats1 -a sum -f "$name" "$DATA/cases/$file" | tail -n 1)
        equal "$(covid-clean --negative keep "$DATA/cases/$file" |
            awk -F '\t' '{ s += $3 } END { print s }')" "$expected"
    done <<'END'
cdc-states.csv comma new_case
covidcast-jhu-6states.csv comma cases
ecdc-bom.csv comma cases
ecdc-ddmmyyyy.csv comma cases
ecdc-semicolon.csv semicolon cases
flusight-target-weekly.csv comma value
owid.csv comma new_cases
who-weekly.csv comma New_cases
END
}

@test "published files of totals agree with each other, and three files are refused" {
    need_reference
    cd "$DATA/cases"
    diff <(covid-clean --negative keep --total all nyt-us-states.csv | where region all | sed -n 1,1000p) \
        <(covid-clean --cumulative --negative keep nyt-us.csv | sed -n 1,1000p)
    diff <(covid-clean nyt-us-states-excel-dates.csv | where region Kansas | tail -n 1000) \
        <(covid-clean --only Kansas nyt-us-states.csv | tail -n 1000)
    expected=$(mlr --icsv --otsv stats1 -a sum -f 7/2/20 -g Province_State jhu-confirmed-US-wide.csv |
        where Province_State Texas | column 7/2/20_sum)
    equal "$(covid-clean --negative keep --only Texas jhu-confirmed-US-wide.csv |
        awk -F '\t' '{ s += $3 } END { print s }')" "$expected"
    refuses 1 "--cumulative" covid-clean nyt-us.csv
    refuses 1 "'smoothed_cli' is not a count" covid-clean covidcast-export.csv
    refuses 1 "table of forecasts" covid-clean flusight-model-output.csv
}

@test "tools that need new cases refuse a short column that is named as running totals" {
    tsv 'date cumulative_cases' 2020-03-{'01 5','02 9','03 20','04 19','05 44','06 70','07 95','08 110'} >input
    refuses 1 "'cumulative_cases' falls in only 1 of 7 changes" covid-forecast input
    refuses 1 "holds running totals" sir-fit --population 1000 --new cumulative_cases input
    diff <(covid-forecast --incident input | column cumulative_cases) \
        <(sed 1s/cumulative_// input | covid-forecast | column cases)
}
