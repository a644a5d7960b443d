#!/usr/bin/env bats
# What health agencies publish: bad totals, gaps, marks, strata, line lists, weeks and vintages.

load ../helpers

COUNTS=$FAULTS/counts

# cleaned OPTION...: the cases on one line. The notes go to a file.
cleaned() {
    covid-clean "$@" 2>notes | cells cases
}

# totals TOTAL...: new cases from these daily totals of March 2023.
totals() {
    printf '%s\n' "$@" | awk 'BEGIN { print "date,cumulative" } { printf "2023-03-%02d,%s\n", NR, $0 }' >input
    cleaned --value cumulative input
}

csv() {
    printf '%s\n' "$@" >input
}

@test "a total that dips, spikes or is mistyped invents no case" {
    equal "$(cleaned --cumulative "$COUNTS/dip-to-zero.csv")" "10 10 10 10 0 20 10 10"
    grep -q "repaired 2 counts .* 'all' on 2023-03-06: -5040 became 0" notes
    equal "$(totals 5000 5010 5020 0 0 5050 5060)" "10 10 0 0 30 10"
    equal "$(totals 5000 5010 5020 503 5040 5050)" "10 10 0 20 10"
    equal "$(totals 5000 5010 5020 4030 4040 5050 5060)" "10 10 0 10 20 10"
    equal "$(totals 5000 5010 5020 50300 5040 5050)" "10 10 NA 20 10"
    equal "$(totals 5000 5010 5020 5300 5040 5050)" "10 10 NA 20 10"
    diff <(covid-clean -q --explain --value cumulative input | sed -n '1p;3,5p') <(
        tsv 'region date cases change reported' 'all 2023-03-03 10 none 10' \
            'all 2023-03-04 NA bad-total 280' 'all 2023-03-05 20 bad-total -260'
    )
    equal "$(cleaned --value cumulative --negative keep input)" "10 10 280 -260 10"
}

@test "a surge is left alone, and a correction is noted with its size" {
    equal "$(totals 5000 5010 5020 9000 9010 9020)" "10 10 3980 10 10"
    equal "$(cat notes)" ""
    equal "$(totals 5000 5010 5020 4990 5000 5010 5020 5030)" "10 10 0 10 10 10 10"
    grep -q "1 negative count to 0, the largest for 'all' on 2023-03-04 (-30); the sums grew by 30" notes
}

@test "totals restart with the year or the season, and a late region starts on its second day" {
    equal "$(cleaned --value cumulative_cases --cumulative "$COUNTS/year-to-date.csv")" "50 50 50 50 50 50"
    csv month,ytd 2022-10,7 2022-11,9 2022-12,12 2023-01,2 2023-02,5
    equal "$(cleaned --value ytd input)" "2 3 2 3"
    equal "$(totals 900 910 920 8 18)" "10 10 8 10"
    covid-clean "$COUNTS/late-region.csv" 2>notes | where region B >b.tsv
    equal "$(column date b.tsv | head -n 1)" "$(grep ,B, "$COUNTS/late-region.csv" | sed -n '2s/,.*//p')"
    between "$(column cases b.tsv | sort -n | tail -n 1)" 50 150
    grep -q "at most 500109 for 'B'" notes
}

@test "missing days stay missing, so a steady series is forecast as steady" {
    for name in blank-days absent-days; do
        near "$(covid-clean "$COUNTS/$name.csv" | covid-forecast --weekly | column cases | head -n 1)" 7000 700
    done
    near "$(covid-clean "$COUNTS/na-days.csv" | covid-forecast --weekly | column cases | head -n 1)" 214 20
}

@test "a file that plainly leaves out its zeros has them from its first date to its last" {
    equal "$(covid-clean "$COUNTS/sparse-strata.csv" | where region Small | cells cases)" \
        "0 0 1 0 0 2 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0"
    equal "$(covid-clean --absent missing "$COUNTS/sparse-strata.csv" | where region Small | cells cases)" \
        "1 NA NA 2 NA NA NA 1"
}

@test "marks and codes are missing or take --suppressed, and a row without a date is left out" {
    equal "$(cleaned "$COUNTS/sentinel.csv")" "12 9 NA 14 NA 8 11"
    equal "$(cleaned --suppressed 2 "$COUNTS/sentinel.csv")" "12 9 2 14 2 8 11"
    equal "$(cleaned "$COUNTS/suppressed.csv")" "12 9 NA 14 NA 8"
    grep -q "took 3 suppressed counts as missing .* 'Aland' on 2023-03-03" notes
    equal "$(cleaned --suppressed 3 "$COUNTS/suppressed.csv")" "12 9 3 14 3 8 3"
    refuses 1 "'12x' is not a number" covid-clean <(sed s/,12/,12x/ "$COUNTS/suppressed.csv")
    equal "$(cleaned "$COUNTS/no-date-row.csv")" "3 4 3 4 3"
    grep -q "left out 1 row without a date, first on line 7" notes
}

@test "a line list is counted by day, week or month" {
    refuses 1 --line-list covid-clean "$COUNTS/line-list.csv"
    equal "$(covid-clean --line-list "$COUNTS/line-list.csv" | where region North | cells cases)" "2 1 0 3"
    csv onset,status,n 2023-03-04,sure,1 2023-03-05,sure,2 ,sure,4 2023-03-20,sure,8 2023-05-01,sure,16 2023-03-04,no,1
    options=(--line-list --where status=sure input)
    equal "$(cleaned --per week "${options[@]}")" "2 0 0 1 0 0 0 0 0 1"
    equal "$(covid-clean --per week --weeks mmwr "${options[@]}" | sed -n 2,3p | xargs)" \
        "all 2023-03-04 1 all 2023-03-11 1"
    equal "$(cleaned --per month --value n "${options[@]}")" "11 0 16"
}

@test "strata are summed without their own total" {
    equal "$(cleaned --incident "$COUNTS/strata.csv")" "8 11 8"
    grep -q "column 'age': summed up to 3 strata" notes
    equal "$(cleaned --incident "$COUNTS/strata-with-all.csv")" "7 14 7"
    equal "$(covid-clean --incident --region age --total T "$COUNTS/strata-with-all.csv" |
        where region T | cells cases)" "7 14 7"
    # A total of any name, also in a region too small to show it, and beside a suppressed part.
    csv date,region,age,cases 2023-03-01,A,{'0,30','9,10','19,20'} 2023-03-02,A,{'0,23','9,<5','19,20'} \
        2023-03-01,B,{'0,1','9,1','19,0'}
    equal "$(cleaned --incident input)" "30 23 1"
    # Ranges within ranges, and tables by age and by sex.
    csv date,age,cases 2023-03-01,{'00_04,1','05_59,2','00_59,3','60+,9','60_89,4','90+,5','unassigned,20'}
    equal "$(cleaned --incident input)" 32
    csv date,age,sex,cases 2023-03-01,{'All ages,F,4','All ages,M,5','0-17,Both,2','18+,Both,7'}
    equal "$(cleaned --incident input)" 9
    # Bands that change, in a file that leaves out its zeros.
    csv date,age,cases 2023-03-01,0-17,2 2023-03-03,{'0-4,1','5-17,3'}
    equal "$(cleaned --incident input)" "2 0 4"
    # Men and women may be equally many.
    csv date,sex,cases 2023-03-0{1,2},{'F,500','M,502','U,1'}
    equal "$(cleaned --incident input)" "1003 1003"
}

@test "a sum with a missing stratum is missing, and what cannot be added is refused" {
    equal "$(sed '3s/5$/*/; 9d' "$COUNTS/strata.csv" | cleaned --incident --absent missing)" 11
    csv date,age,cases 2023-03-01,{'0-17,1.5','18+,2.25'}
    refuses 1 "rates do not add up" covid-clean --incident input
    equal "$(cleaned --incident --where age=18+ input)" 2.25
    csv date,age,cases 2023-03-01,{'0-17,1','15-64,2'}
    refuses 1 "'0-17' and '15-64' overlap" covid-clean --incident input
    csv date,county,state,cases 2023-03-01,{'Polk,Iowa,1','Polk,Texas,2'}
    refuses 1 "give --region 'county,state'" covid-clean --incident --region county input
}

@test "different measures are never added" {
    refuses 1 "column 'type' names different measures ('cases', 'tests'); pick one with --where" \
        covid-clean --incident "$COUNTS/wide-measures.csv"
    equal "$(cleaned --incident --where type=cases "$COUNTS/wide-measures.csv")" "20 10 30 20"
    refuses 1 "has no 'deaths'; it holds 'cases', 'tests'" covid-clean --where type=deaths "$COUNTS/wide-measures.csv"
    csv date,what,age,cases 2023-03-01,{'"flu, A=1"',RSV},{'0-4,1','5-9,2','10+,4'}
    refuses 1 "column 'what' names different measures" covid-clean --incident input
    equal "$(cleaned --incident --where 'what=flu, A=1,age=0-4' --where age=10+ input)" 5
}

# strata HEADER 'LABEL A B C'...: three days of counts for each label.
strata() {
    printf '%s\n' "${@:2}" | awk -v header="date,$1" '
        BEGIN { print header } { for (k = 2; k <= NF; k++) print "2023-03-0" k - 1 "," $1 "," $k }' >input
}

@test "running totals of a stratum that stops or starts count each case once" {
    moves() {
        strata age,cumulative_cases "$@"
        sed -i /,-$/d input
        cleaned input
    }
    equal "$(moves 'adult 100 110 120 180 190' 'Unknown 50 50 50')" "10 10 10 10"
    grep -q "moved between strata on 1 date, first for 'all' on 2023-03-04" notes
    equal "$(moves 'adult 100 110 170 180 190' 'Unknown 50 50 - - 3')" "10 10 10 13"
    equal "$(moves 'adult 100 110 120 130 140' 'Unknown 40 40' 'Missing - - 40 40 40')" "10 10 10 10"
    equal "$(moves 'adult 900 910 620 630 640' 'old - - 300 300 300')" "10 10 10 10"
    strata age,sex,cumulative_cases adult,{F,M}' 100 110 120 180' Unknown,{F,M}' 50 50 50'
    equal "$(cleaned input)" "20 20 20"
    # Nothing moves: a stratum is no longer reported, is late, or skips a date of many cases.
    equal "$(moves 'adult 100 110 120 130 140' 'child 50 50 50')" "10 10 10 10"
    equal "$(moves 'adult 100 110 120 130 140' 'child 5 5 5 5')" "10 10 10 10"
    equal "$(moves 'adult 100 110 120 180 190' 'child 50 50 50 - 50')" "10 10 60 10"
}

@test "whole numbers that are named as rates are not summed" {
    for name in rate_per_100k percent_positive CasesPerMillion %pos; do
        strata "age,$name" '0-17 30 10 20' '18+ 5 4 6'
        refuses 1 "rates do not add up; pick strata with --where 'age=" covid-clean --value $name input
        equal "$(cleaned --value $name --where age=18+ input)" "5 4 6"
        refuses 1 "holds rates" covid-clean --value $name --region age --total T input
    done
    strata age,rate '0-17 30 10 20' '18+ 5 4 6' 'All 9 5 8'
    equal "$(cleaned --value rate input)" "9 5 8"
    strata age,cases_per_day '0-17 30 10 20' '18+ 5 4 6'
    equal "$(cleaned --value cases_per_day input)" "35 14 26"
}

@test "a total of any name may be 1% off, is refused up to 5%, and is never one of two halves" {
    strata age,cases 'Razem 903 453 1203' '0-14 600 300 800' '15+ 300 150 400'
    equal "$(cleaned input)" "903 453 1203"
    equal "$(covid-clean --region age --total T input | where region T | cells cases)" "900 450 1200"
    strata age,cases 'Razem 903 453 1203' '0-14 50 30 80' '15+ 850 420 1120'
    equal "$(cleaned input)" "903 453 1203"
    strata age,cases 'Razem 930 460 1240' '0-14 600 300 800' '15+ 300 150 400'
    refuses 1 "'Razem' is nearly the sum of the others" covid-clean input
    refuses 1 "list those to add with --only" covid-clean --region age --total T input
    strata hospital,cumulative_cases 'A 903 953 1003' 'B 600 630 660' 'C 300 320 340'
    refuses 1 "'A' is nearly the sum of the others" covid-clean input
    equal "$(cleaned --strata hospital input)" "100 100"
    strata sexo,cases 'Mujeres 503 301 702' 'Hombres 500 302 699' 'Otro 2 1 2'
    equal "$(cleaned input)" "1005 604 1403"
    strata age,cases '0-17 300 150 400' '18-64 903 453 1203' '65+ 600 300 800'
    equal "$(cleaned input)" "1803 903 2403"
    strata age,cases '0-99 903 453 1203' '0-64 300 150 400' '65+ 600 300 800'
    equal "$(cleaned input)" "903 453 1203"
}

@test "only a column that plainly splits one count is summed unasked" {
    strata status,cases 'provisional 30 10 20' 'final 33 12 21'
    refuses 1 "--where 'status=final'" covid-clean input
    equal "$(cleaned --where status=final input)" "33 12 21"
    strata Krankheit,cases 'Masern 3 1 2' 'Keuchhusten 30 10 20'
    refuses 1 "nothing says that 'Keuchhusten' and 'Masern' are parts of one count" covid-clean input
    equal "$(cleaned --strata Krankheit input)" "33 11 22"
    csv region,Krankheit,2023-03-01 A,Masern,3 A,Mumps,4
    refuses 1 "--where 'Krankheit=Masern'" covid-clean --incident input
    strata hospital,cases 'North 3 1 2' 'South 30 10 20'
    equal "$(cleaned input)" "33 11 22"
    strata school,cases '1-2 3 1 2' '1-3 30 10 20'
    equal "$(cleaned input)" "33 11 22"
    strata prname,cases 'Ontario 30 10 20' 'Quebec 60 25 40' 'Canada 90 36 60'
    equal "$(cleaned input)" "90 36 60"
}

@test "stacked breakdowns of the same cases are not added" {
    rows=('Age,0-17 30 10 20' 'Age,18+ 60 20 40' 'Gender,Male 33 14 25' 'Gender,Female 57 16 35')
    strata category,group,cases "${rows[@]}"
    refuses 1 "breakdowns of the same cases ('Age', 'Gender'); pick one with --where 'category=Age'" covid-clean input
    equal "$(cleaned --where category=Age input)" "90 30 60"
    equal "$(cleaned --where category=Gender input)" "90 30 60"
    strata category,group,cases "${rows[@]}" 'Total,Total 90 30 60'
    equal "$(cleaned input)" "90 30 60"
    strata age_or_sex,cases "${rows[@]#*,}"
    refuses 1 "and 'Female' may hold the same cases" covid-clean input
}

@test "wide files: a second date is no region, and a blank province gives way to the country" {
    equal "$(covid-clean --wide --cumulative --total T "$COUNTS/wide-second-date.csv" |
        where region T | cells cases)" "30 30"
    equal "$(covid-clean --cumulative "$COUNTS/wide-province.csv" | tail -n +2 | cut -f 1,3 | xargs)" "Aland 2 Bland 4"
    csv date,A,B 2023-03-0{1\,9\,X,2\,8\,X,3\,9\,7}
    equal "$(cleaned --wide input)" "9 8 9 7"
    csv ',Jan 2023,Feb 2023' A,5,3 Total,5,3
    equal "$(covid-clean input | cells region)" "A A Total Total"
    csv location,date,total_cases,new_cases {A,B,'"World excl. China, South Korea, Japan and Singapore"'},2020-03-01,9,3
    equal "$(covid-clean --total T input | where region T | cells cases)" 6
}

@test "weeks and months in any spelling, dated by a week's last day" {
    equal "$(covid-clean "$FAULTS/time/iso-week.csv" | cells date)" \
        "2020-12-20 2020-12-27 2021-01-03 2021-01-10 2021-01-17"
    cmp <(covid-clean "$FAULTS/time/year-week-one-season.csv") <(covid-clean "$FAULTS/time/year-week-dated.csv")
    diff <(covid-clean "$FAULTS/time/monthly-first.csv" | cut -f 2,3 | tr '\t' ,) "$FAULTS/time/monthly-first.csv"
    equal "$(sed 4d "$FAULTS/time/monthly-yyyy-mm.csv" | cleaned)" "300 340 NA 290 330 305"
    covid-clean "$COUNTS/sunday-weeks.csv" >saturdays.tsv
    equal "$(sed -n 2p saturdays.tsv | xargs)" "aa 2023-06-10 100"
    sed 1s/.*/region,date,cases/ "$COUNTS/sunday-weeks.csv" | covid-clean --week-start | cmp - saturdays.tsv
    diff <(covid-clean "$COUNTS/proportions.tsv" | column cases) \
        <(column cases "$COUNTS/proportions.tsv" | sed 's/0$//')
}

@test "weeks in a column that is named as their start are dated by their last day" {
    for name in week_start WeekStartDate 'Week commencing' calendar_start_date; do
        csv "$name,new_cases" 2024-01-08,5 2024-01-15,3
        equal "$(covid-clean input 2>notes | cells date)" "2024-01-14 2024-01-21"
        grep -q "2024-01-08 became 2024-01-14" notes
    done
    equal "$(covid-clean --week-start input | cells date)" "2024-01-14 2024-01-21"
    csv week_start,new_cases 2024-W02,5 2024-W03,3
    equal "$(covid-clean input | cells date)" "2024-01-14 2024-01-21"
    csv start_date,new_cases 2024-01-08,5 2024-01-09,3
    equal "$(covid-clean input | cells date)" "2024-01-08 2024-01-09"
    csv illness_start,sex 2024-01-08,F 2024-01-16,M
    equal "$(covid-clean --line-list --per week input | cells date)" "2024-01-14 2024-01-21"
}

@test "--time, which the reader's errors name, picks the column of dates" {
    csv start_date,end_date,new_cases 2024-01-07,2024-01-13,5 2024-01-14,2024-01-20,3
    refuses 1 "name the time with --time" covid-clean input
    for name in start_date end_date; do
        equal "$(covid-clean --time $name input | cells date)" "2024-01-13 2024-01-20"
    done
}

@test "the layouts of ILINet, the NHSN and COVIDcast" {
    csv 'PERCENTAGE OF VISITS FOR INFLUENZA-LIKE-ILLNESS REPORTED BY SENTINEL PROVIDERS' \
        'REGION TYPE,REGION,YEAR,WEEK,% WEIGHTED ILI,%UNWEIGHTED ILI,AGE 0-4,ILITOTAL,TOTAL PATIENTS' \
        States,Ohio,{'2023,52,X,6.125,X,70,900','2024,1,X,X,X,X,X','2024,2,X,7.375,X,80,900'}
    equal "$(covid-clean input | tail -n +2 | xargs)" "Ohio 2023-12-30 70 Ohio 2024-01-06 NA Ohio 2024-01-13 80"
    equal "$(cleaned --value '%UNWEIGHTED ILI' input)" "6.125 NA 7.375"
    equal "$(sed s/States,Ohio/National,X/ input | covid-clean | column region | uniq)" National
    csv weekendingdate,jurisdiction,totalconfc19newadm,totalconfflunewadm \
        2024-11-09T00:00:00.000,{'AK,1,2','AL,3,4','Region 4,3,4','USA,4,6'}
    refuses 1 "--value 'totalconfflunewadm'" covid-clean input
    equal "$(covid-clean --value totalconfflunewadm --total T input | where region T | cells cases)" 6
    csv geo_value,signal,time_type,time_value,issue,value \
        ak,confirmed_admissions_flu_ew,week,{'202445,202447,3','202445,202446,2','202446,202447,5'}
    equal "$(covid-clean input | tail -n +2 | xargs)" "ak 2024-11-09 3 ak 2024-11-16 5"
}

@test "vintages: the latest, that of a date, or the changes of each" {
    csv as_of,target,target_end_date,location,observation \
        2024-01-10,{'flu,2023-12-30,01,5','flu,2024-01-06,01,6','rsv,2024-01-06,01,60'} \
        2024-01-17,flu,{'2023-12-30,01,5','2024-01-06,01,8','2024-01-13,01,9','2024-01-13,02,1'} \
        2024-01-24,flu,2024-01-13,01,NA
    refuses 1 "column 'target' names different measures" covid-clean input
    options=(--where target=flu --absent missing input)
    equal "$(cleaned "${options[@]}")" "5 8 1"
    equal "$(cleaned --as-of 2024-01-16 "${options[@]}")" "5 6"
    refuses 1 "the first vintage is of 2024-01-10" covid-clean --as-of 2024-01-01 "${options[@]}"
    diff <(covid-clean --vintages "${options[@]}") <(tsv 'as_of region date cases' \
        '2024-01-10 01 '{'2023-12-30 5','2024-01-06 6'} \
        '2024-01-17 '{'01 2024-01-06 8','01 2024-01-13 9','02 2024-01-13 1'} '2024-01-24 01 2024-01-13 NA')
    refuses 1 "--vintages needs a column as_of" covid-clean --vintages "$COUNTS/strata.csv"
}

@test "a hub's vintages come through whole" {
    need_reference
    diff <(covid-clean --vintages "$DATA/hubs/covid/vintages.tsv" | tail -n +2 | grep -v NA) \
        <(tail -n +2 "$DATA/hubs/covid/vintages.tsv" | grep -v NA | LC_ALL=C sort)
}

# Each seed splits a known series into ages and their total, and sums each into yearly totals.
# Then one date gets a bad total, and another a blank, in every stratum.
@test "planted bad totals, blanks, resets and strata give the known series back" {
    gen-cases --regions 1 --days 120 --start 2022-11-01 | column date >dates
    awk -v OFS='\t' '
        function draw(count) { state = (state * 1103 + 12345) % 65521; return state % count }
        { dates[NR] = $1 }
        END {
            print "region", "date", "age", "cumulative" >"input"
            for (seed = 1; seed <= 60; seed++) {
                state = 977 * seed; size = 5 + draw(500); bad = 20 + draw(35); blank = 70 + draw(45); kind = seed % 3
                young = old = 100 * size
                for (day = 1; day <= NR; day++) {
                    if (dates[day] ~ /01-01$/) young = old = 0
                    a = size + draw(size); b = size + draw(size); young += a; old += b
                    for (k = 1; k <= 3; k++) {
                        total = k == 1 ? young : k == 2 ? old : young + old
                        if (day == bad) total = kind == 0 ? 0 : kind == 1 ? 10 * total : int(total / 10)
                        if (k < 3 || seed % 2)
                            print 100 + seed, dates[day], k == 1 ? "0-17" : k == 2 ? "18+" : "All",
                                day == blank ? "" : total >"input"
                    }
                    owed += a + b
                    if (day > 1) print 100 + seed, dates[day],
                        day == bad ? (kind == 1 ? "NA" : 0) : day == blank ? 0 : owed
                    if (day != bad && day != blank) owed = 0
                }
            }
        }' dates >expected
    diff <(covid-clean --value cumulative input | tail -n +2) expected
}
