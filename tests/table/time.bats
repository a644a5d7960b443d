#!/usr/bin/env bats
# There is one time axis.

load ../helpers

setup() {
    set -o pipefail
    cp "$FAULTS"/time/* "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
}

# times TEXT [OPTION...]: the times of the table with this text, and then the next one.
times_of() {
    printf '%b' "$1" | trend-predict --method flat --horizon 1 --origins all "${@:2}" >result
    echo "$(cells origin result) $(tail -n 1 result | awk -F '\t' '{ print $(NF - 2) }')"
}

@test "a year beside a week is one time, so January follows October" {
    cmp <(covid-forecast year-week-one-season.csv) <(covid-forecast year-week-dated.csv)
    cmp <(trend-predict year-week-one-season.csv 2>notes) <(trend-predict year-week-dated.csv)
    grep -q "took the weeks for ISO's" notes
    cut -d , -f 2,3 year-week-one-season.csv >weeks.csv
    refuses 1 "1 after 52 starts a new year; add a column 'year'" trend-predict weeks.csv
}

@test "weeks are ISO's or the MMWR's, as the option, the names, a week 53 or the spelling says" {
    equal "$(times_of 'week,x\n2020-W52,1\n2020-W53,1\n2021w1,1\n')" "2020-12-27 2021-01-03 2021-01-10 2021-01-17"
    equal "$(times_of 'epiweek,x\n202452,1\n202501,1\n')" "2024-12-28 2025-01-04 2025-01-11"
    equal "$(times_of 'week,x\n202452,1\n202501,1\n' --weeks iso)" "2024-12-29 2025-01-05 2025-01-12"
    equal "$(times_of 'time,x\n202452,1\n202501,1\n' --weeks mmwr)" "2024-12-28 2025-01-04 2025-01-11"
    equal "$(times_of 'year_week,x\n2021-01,1\n2021-02,1\n')" "2021-01-10 2021-01-17 2021-01-24"
    equal "$(times_of 'Year,Week,x\n2014,53,1\n2015,1,1\n')" "2015-01-03 2015-01-10 2015-01-17"
    equal "$(times_of 'Year,Week,x\n2015,W53,1\n2016.0,W01,1\n')" "2016-01-03 2016-01-10 2016-01-17"
    equal "$(times_of 'REGION TYPE,YEAR,WEEK,x\nNational,2023,40,1\nNational,2023,41,1\n')" \
        "2023-10-07 2023-10-14 2023-10-21"
    refuses 1 "'2021-W53' is none of ISO's weeks" trend-predict <(tsv 'week x' '2021-W52 1' '2021-W53 1')
}

@test "months, quarters and years follow the calendar" {
    equal "$(trend-predict --horizon 1 year-month.csv | tail -n 1 | xargs)" "2023-06-01 1 2023-07-01 30 130"
    equal "$(trend-predict --method flat --horizon 2 monthly-yyyy-mm.csv | cells month)" "2022-07-01 2022-08-01"
    for text in 'date,x\nDec 2023,1\nJanuary 2024,1' 'date,x\n12/2023,1\n1/2024,1' 'month,x\n202312,1\n202401,1' \
        'time,x\n2023M12,1\n2024M01,1' 'year,month,x\n2024,Jan,1\n2023,Dec,1' 'date,x\n2023-12-01,1\n2024-01-01,1'; do
        equal "$(times_of "$text")" "2023-12-01 2024-01-01 2024-02-01"
    done
    equal "$(times_of 'date,x\n2023-11-30,1\n2023-12-31,1\n2024-01-31,1\n')" \
        "2023-11-30 2023-12-31 2024-01-31 2024-02-29"
    for text in 'time,x\n2023Q3,1\n2023-Q4,1' 'year,quarter,x\n2023,Q3,1\n2023,4,1'; do
        equal "$(times_of "$text")" "2023-07-01 2023-10-01 2024-01-01"
    done
    equal "$(times_of "date,x\n$(seq -f '%g-01-01,1' 2021 2024)")" \
        "2021-01-01 2022-01-01 2023-01-01 2024-01-01 2025-01-01"
    equal "$(times_of 'date,x\n2023-01-02,1\n2023-01-30,1\n2023-02-27,1\n')" \
        "2023-01-02 2023-01-30 2023-02-27 2023-03-27"
}

@test "times of day count where a date has several rows, and only there" {
    equal "$(trend-predict hourly.csv | cells time | cut -d ' ' -f 1,2)" "2023-06-05T00:00:00 2023-06-05T01:00:00"
    equal "$(trend-predict --horizon 1 --origins '2023-06-04 05:00:2023-06-04T06:00:00' hourly.csv | cells origin)" \
        "2023-06-04T05:00:00 2023-06-04T06:00:00"
    for text in 'date,time,x\n2023-06-03,22:00,1\n2023-06-03,11:00 PM,1' \
        'date,hour,x\n2023-06-03,23,1\n2023-06-03,22,1' 'year,month,day,hour,x\n2023,6,3,22,1\n2023,6,3,23,1'; do
        equal "$(times_of "$text")" "2023-06-03T22:00:00 2023-06-03T23:00:00 2023-06-04T00:00:00"
    done
    equal "$(times_of 'date,x\n2020-03-28T18:00:00+01:00,1\n2020-03-29T00:00:00+02:00,1\n')" \
        "2020-03-28 2020-03-29 2020-03-30"
}

@test "hours and months go through models, transforms and scores" {
    for step in hour month; do
        { tsv 'date cases' && for i in $(seq 60); do
            printf '%s\t%d\n' "$(date -ud "2020-01-01 +$i $step" '+%F %T')" $((100 + i % 2))
        done; } >series
        covid-transform series | esn-train --nodes 20 --origins all | esn-predict --horizon 2 |
            covid-transform --invert --history series >forecast
        equal "$(column date forecast | tail -n 1 | cut -c 1-10)" "$(date -ud "2020-01-01 +62 $step" +%F)"
        trend-predict --method flat --horizon 1 --origins all series | forecast-score --truth series >scores
        equal "$(column mae scores | sort | uniq -c | xargs)" "59 1"
    done
}

@test "the time is found by its name, or is the only column of dates" {
    equal "$(times_of 'Datum,x\n2.3.2020,1\n1.3.2020,1\n')" "2020-03-01 2020-03-02 2020-03-03"
    equal "$(times_of ',year,x\n2020-03-02,2020,1\n2020-03-01,2020,1\n')" "2020-03-01 2020-03-02 2020-03-03"
    for day in '31,1 1,1' 'Tue,1 Wed,1'; do
        equal "$(times_of "date,day,x\n2020-03-31,${day/ /\\n2020-04-01,}")" "2020-03-31 2020-04-01 2020-04-02"
    done
    equal "$(times_of 'a,b,c,x\n2020,3,31,1\n2020,4,1,1\n' --time a,b,c)" "2020-03-31 2020-04-01 2020-04-02"
    equal "$(times_of 'year,week,x\n2020,1,1\n2020,2,1\n' --by year)" "1 2 3"
    equal "$(times_of 'year,doy,x\n2020,366,1\n2021,1,1\n')" "2020-12-31 2021-01-01 2021-01-02"
    refuses 1 "0 after 2350 starts again with another 'day'" \
        edm-simplex <(tsv 'day time x' '346 2340 1' '346 2350 2' '347 0 3' '347 10 1')
    refuses 1 "a spreadsheet's day number" trend-predict <(tsv 'date x' '43891 1' '43892 1')
    refuses 1 "both 'onset' and 'report' hold dates" trend-predict <(tsv 'onset report x' '2020-03-01 2020-03-04 1')
}

@test "no finer time is lost beside a year and a month, and a packed one keeps its clock" {
    equal "$(times_of 'Year,Month,DayofMonth,x\n2013,1,1,1\n2013,1,2,1\n')" "2013-01-01 2013-01-02 2013-01-03"
    equal "$(times_of 'YEAR,MONTH,FL_DATE,x\n2013,1,2013-01-30,1\n2013,1,2013-01-31,1\n')" \
        "2013-01-30 2013-01-31 2013-02-01"
    equal "$(times_of '#YY MM DD hh mm x\n2021 06 01 23 30 1\n2021 06 01 23 00 1\n')" \
        "2021-06-01T23:00:00 2021-06-01T23:30:00 2021-06-02T00:00:00"
    equal "$(times_of 'TIMESTAMP_START,x\n202106012300,1\n202106012330,1\n')" \
        "2021-06-01T23:00:00 2021-06-01T23:30:00 2021-06-02T00:00:00"
}

@test "mm of rain and hh for households are no part of the time" {
    equal "$(times_of 'year,month,day,hour,mm\n2021,6,1,1,0\n2021,6,1,2,5\n')" \
        "2021-06-01T01:00:00 2021-06-01T02:00:00 2021-06-01T03:00:00"
    equal "$(times_of 'year,month,day,hh\n2021,6,1,3\n2021,6,2,5\n')" "2021-06-01 2021-06-02 2021-06-03"
}

@test "packed dates are never a series" {
    equal "$(tsv 'date end x' '20200301 20200302 1' '20200302 20200303 2' |
        trend-predict -q --method flat | head -n 1 | cut -f 5-)" x
}

@test "a first column that counts is never a series, nor is time read backwards" {
    gen-dynamics --rows 60 | awk -v OFS='\t' '{ print (NR > 1 ? 1900 + 2 * NR : "NAME"), $2, $3 }' >rows.tsv
    equal "$(sed 1s/NAME/Jahr/ rows.tsv | edm-ccm --summary | cells cause)" "x y"
    (head -n 1 rows.tsv && tail -n +2 rows.tsv | tac) >newest-first.tsv
    refuses 1 "'NAME' counts down" edm-granger newest-first.tsv
    cmp <(sed 1s/NAME/Yr/ newest-first.tsv | edm-granger) <(edm-granger rows.tsv)
    refuses 1 "counts back from the present" edm-granger <(sed '1s/NAME/Age (cal yr BP)/' rows.tsv)
    refuses 1 "a column for each month" edm-granger \
        <(tsv 'YEAR Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec' "1950 $(seq -s ' ' 12)")
}

@test "EDM takes rows in order of time, and absent times as missing rows" {
    edm-simplex -E 1 --summary edm-oldest-first.csv >oldest
    near "$(column rho oldest)" 0.9986 0.0001
    edm-simplex -E 1 --summary edm-newest-first.csv | cmp - oldest
    near "$(edm-simplex -E 1 --summary --time none edm-newest-first.csv | column rho)" 0.45 0.01
    near "$(edm-ccm --summary maps-absent-rows.tsv | where cause y | column rho)" 0.11 0.02
    cmp <(edm-ccm --summary --surrogates 19 --period 12 seasonal-absent.tsv) \
        <(edm-ccm --summary --surrogates 19 --period 12 seasonal-absent-as-na.tsv)
    refuses 1 "with --by, to treat them one by one, or with --replicate" edm-ccm --summary sites.csv
}

@test "EDM takes uneven times, and only a gap of over 1.5 usual steps makes missing rows" {
    tsv 'time x' '0 1' '1.1 3' '1.9 2' '3.2 5' '4 4' '7 6' '8.1 2' '9 7' >uneven
    edm-simplex -E 1 uneven >result 2>notes
    grep -q "took 2 absent times" notes
    equal "$(cells from_row result)" "1 2 3 4 5 8 9 10"
}
