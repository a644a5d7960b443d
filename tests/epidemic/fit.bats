#!/usr/bin/env bats
# sir-fit, gauss-fit and the sir pipeline.

load ../helpers

# gives FILE BETA GAMMA TOLERANCE
gives() {
    equal "$(column status "$1")" ok
    near "$(column beta "$1")" "$2" "$4"
    near "$(column gamma "$1")" "$3" "$4"
}

squares() {
    sir-fit --method levenberg-marquardt "$@"
}

# holds FILE R0: the fit is ok, and its interval has that R0.
holds() {
    equal "$(column status "$1")" ok
    between "$2" "$(column r0_low "$1")" "$(column r0_high "$1")"
}

# Daily new cases from 2021-01-01, of beta 0.5 and gamma 0.2 in 1e5 people, times a share.
# shellcheck disable=SC2016  # those are Miller's variables
daily_cases() {
    sir-solve --beta 0.5 --gamma 0.2 --population 1e5 --initial 10 --until 80 |
        mlr --tsv step -a delta -f S 'then' put -q 'NR > 1 {
            emit1 {"date": sec2gmtdate(1609459200 + 86400 * $time), "cases": -$S_delta * '"${1:-1}"'} }'
}

@test "the boarding school and Eyam give their reference rates" {
    need_reference
    squares --infected in_bed --population 763 --start-time 0 --start-infected 1 \
        "$DATA/outbreaks/boarding_school_1978.tsv" >fit.tsv
    gives fit.tsv 1.669226 0.443450 1e-6
    near "$(column beta_se fit.tsv)" 0.0257 5e-5
    near "$(column gamma_se fit.tsv)" 0.0156 5e-5
    near "$(column loss fit.tsv)" 4121.94 0.005
    squares --population 261 --weights 1,1,0 "$DATA/outbreaks/eyam_1666.tsv" >fit.tsv
    gives fit.tsv 4.627786 2.847175 1e-6
    for method in levenberg-marquardt descent; do
        sir-fit --method $method "$DATA/outbreaks/eyam_1666.tsv" >fit.tsv
        gives fit.tsv 4.6504 2.8497 5e-5
    done
}

@test "gauss-fit gives the problem set's values by both methods" {
    need_reference
    gauss-fit "$DATA/outbreaks/some_data.csv" >fit.tsv
    near "$(column mu fit.tsv)" 1.888406 1e-6
    near "$(column sigma fit.tsv)" 0.582791 1e-6
    gauss-fit --method descent --rate 0.01 --iterations 600 --difference 0.001 "$DATA/outbreaks/some_data.csv" >fit.tsv
    near "$(column mu fit.tsv)" 1.887688 1e-6
    near "$(column sigma fit.tsv)" 0.582112 1e-6
}

@test "gauss-fit works at any scale, and says when it cannot" {
    awk 'BEGIN { print "run x y"; for (k = 1; k <= 3; k++) for (z = -1; z <= 3; z += 0.5) {
        s = 1e4 ^ (k - 2)
        printf "%d %.15g %.15g\n", k, 2000 + s * z, exp(-z * z / 2) / s / 2.506628274631 } }' >points.txt
    gauss-fit points.txt >fit.tsv
    same_column mu fit.tsv <(tsv mu 2000 2000 2000) 1e-7
    same_column sigma fit.tsv <(tsv sigma 1e-4 1 1e4) 1e-7
    gauss-fit --emit curve points.txt >curve.tsv
    same_column y_fit curve.tsv curve.tsv 1e-6 y
    same_in_shards gauss-fit --emit trace points.txt
    equal "$(gauss-fit --method descent points.txt | where run 2 | column status)" unconverged
    equal "$(tsv 'x y' '1 0' '2 0' '3 0' | gauss-fit | column status)" unidentified
    equal "$(tsv 'x y' '1 0.3' '2 NA' | gauss-fit | column mu)" NA
}

@test "rates come back in any unit of time, from uneven rows with gaps" {
    for unit in 1e-5 1 86400; do
        sir-solve --beta "$(awk "BEGIN { print 3 / $unit }")" --gamma "$(awk "BEGIN { print 1 / $unit }")" \
            --population 5000 --initial 2 --until "$(awk "BEGIN { print 12 * $unit }")" \
            --every "$(awk "BEGIN { print $unit / 5 }")" | awk 'NR < 3 || NR * NR % 7 < 3' |
            sed '9s/\t[^\t]*$/\tNA/' >counts.tsv
        near "$(sir-fit counts.tsv | column r0)" 3 1e-4
        near "$(sir-fit --infected I counts.tsv | column beta)" "3 / $unit" "1e-4 / $unit"
    done
}

@test "new cases by date: absent rows, counts since the last row, and a share reported" {
    daily_cases >daily.tsv
    sir-fit --population 1e5 daily.tsv >fit.tsv
    gives fit.tsv 0.5 0.2 1e-5
    near "$(column initial fit.tsv)" 10 1e-3
    awk 'NR % 7 != 4' daily.tsv | sir-fit --population 1e5 >fit.tsv
    gives fit.tsv 0.5 0.2 1e-5
    awk -v OFMT=%.12g 'NR == 1 { print; next } { sum += $2 }
        NR % 7 != 4 { print $1, sum; sum = 0 }' OFS='\t' daily.tsv |
        sir-fit --population 1e5 >fit.tsv
    gives fit.tsv 0.5 0.2 1e-5
    # The cases before a window are no longer susceptible. Only the first ten are in no row.
    sir-fit --population 1e5 --from 2021-01-25 --to 2021-03-01 daily.tsv >fit.tsv
    gives fit.tsv 0.5 0.2 1e-4
    daily_cases 0.1 >tenth.tsv
    sir-fit --population 1e5 --reporting 0.1 tenth.tsv >fit.tsv
    gives fit.tsv 0.5 0.2 1e-5
    near "$(sir-fit --population 1e5 --reporting fit --gamma 0.2 tenth.tsv | column reporting)" 0.1 1e-6
    near "$(sir-fit --population 1e5 --reporting fit tenth.tsv | column r0)" 2.5 1e-3
}

@test "a file of populations is matched by the keys' names, or by the labels of regions" {
    sir-solve --beta 0.5,0.8 --gamma 0.2 --population 1000 --until 30 | cut -f 1,2,4 >counts.tsv
    fit() {
        sir-fit --population <(tsv "$@") counts.tsv
    }
    fit 'run population' '2 1000' '1 1000' '1 1000' >fit.tsv
    near "$(where run 2 fit.tsv | column beta)" 0.8 1e-6
    fit 'name population' 'town 1000' | cmp - fit.tsv
    refuses 1 "no column tells whose it is" fit 'district population' '1 1000' '2 5000'
    fit population 1000 | cmp - fit.tsv
    refuses 1 "a second population of run '1', after that on line 2" fit 'run population' '1 1000' '2 1000' '1 900'
    refuses 1 "no column tells whose it is" fit population 1000 900
    refuses 1 "no population of run '2' that is above 0" fit 'run population' '1 1000' '2 0'
    sed '1s/^/graph\t/; 2,$s/^/g\t/' -i counts.tsv
    fit 'graph population' 'h 5' 'g 1000' | cut -f 2- | cmp - fit.tsv
    sed -i 's/^[^\t]*\t//; 1s/run/region/' counts.tsv
    equal "$(fit 'area fips population' '1 2 1000' '7 1 1000' | cells beta)" "$(cells beta fit.tsv)"
    refuses 1 "no column has the labels of 'region'" fit 'state population' 'Ohio 1000'
}

@test "covid-clean's output is fitted by region, with a file of populations" {
    { tsv 'region date cases' && daily_cases | sed '1d; s/^/a\t/' && daily_cases 3 | sed '1d; s/^/b\t/'; } >raw.tsv
    printf 'Region,Population\nb,300000\nc,7\na,100000\n' >people.csv
    covid-clean --incident raw.tsv | sir-fit --population people.csv >fit.tsv
    same_column r0 fit.tsv <(tsv r0 2.5 2.5) 1e-4
    sed -i '$d' people.csv
    refuses 1 "no population of region 'a'" sir-fit --population people.csv raw.tsv
    refuses 1 "give --population" sir-fit raw.tsv
    refuses 1 "does not fit in a population of 100" sir-fit --population 100 raw.tsv
}

@test "early growth gives only the growth rate" {
    tsv I 45 62 121 198 291 440 571 830 1287 1975 2744 4515 >early.tsv
    sir-fit --population 1.4e9 early.tsv >fit.tsv
    equal "$(column status fit.tsv) $(column beta fit.tsv) $(column r0 fit.tsv)" "unidentified NA NA"
    near "$(column growth_rate fit.tsv)" 0.417 0.0005
    near "$(squares --population 1.4e9 --gamma 0.1 early.tsv | column r0)" 5.17 0.005
    sir-fit --population 1.4e9 --gamma 0.1 early.tsv >fit.tsv
    holds fit.tsv 5.17
    # Chance bends these curves, but none of them may pass for a peak.
    gen-graph -q --model poisson --nodes 3e4 --degree 10 |
        sir-network --r0 2 --gamma 0.2 --initial 20 --until 10 --runs 30 >runs.tsv
    equal "$(sir-fit --infected I runs.tsv | column r0 | sort -u)" NA
}

@test "New York's first wave is no one outbreak, though least squares can draw it" {
    need_reference
    covid-clean -q --only 'New York' "$DATA/cases/nyt-us-states.csv" >cases.tsv
    options=(--population 19.45e6 --from 2020-03-01 --to 2020-06-30 cases.tsv)
    squares "${options[@]}" >fit.tsv 2>notes
    equal "$(column status fit.tsv) $(column r0 fit.tsv)" "implausible NA"
    grep -q -- '--gamma.*--reporting' notes
    squares --emit trace "${options[@]}" | sed -n '1p; $p' >best.tsv
    near "$(column gamma best.tsv)" 10 1
    near "$(column beta best.tsv)" "1.01 * $(column gamma best.tsv)" 0.02
    equal "$(squares --gamma 0.2 "${options[@]}" | column r0)" NA
    equal "$(squares --gamma 0.2 --reporting fit "${options[@]}" | column status)" ok
    equal "$(sir-fit "${options[@]}" | column status)" unidentified
    equal "$(sir-fit --gamma 0.2 "${options[@]}" | column status)" misfit
    # Three years hold several waves, which no one outbreak can follow.
    equal "$(covid-clean -q --only Georgia "$DATA/cases/nyt-us-states.csv" |
        sir-fit --population 1.06e7 --gamma 0.2 | column status)" misfit
}

@test "too few, empty and constant counts give no R0" {
    for counts in 5 '5 9' '0 0 0 0 0' 'NA NA NA' '7 7 7 7 7 7 7 7' '1 1 0 0' '3 900 2 800 1 950 4'; do
        read -ra values <<<"$counts"
        for name in I new; do
            equal "$(tsv $name "${values[@]}" | sir-fit --population 1000 | column r0)" NA
            tsv $name "${values[@]}" | sir-fit --population 1000 --method descent --iterations 5 --emit curve
        done
    done
    equal "$(tsv 'time S I R' | sir-fit | wc -l)" 1
}

@test "curves, traces and the descent agree with the rates" {
    sir-solve --beta 0.4,0.6,0.9 --gamma 0.2 --population 1000 --until 40 >counts.tsv
    sir-fit --emit curve counts.tsv >curve.tsv
    same_column I_fit curve.tsv counts.tsv 1e-6 I
    sir-fit --method descent counts.tsv >fit.tsv
    same_column beta fit.tsv <(tsv beta 0.4 0.6 0.9) 1e-4
    options=(--method descent --rate 0.01 --iterations 5 --start-beta 0.3 --start-gamma 0.1 --shard 1/3 counts.tsv)
    sir-fit --emit trace "${options[@]}" >trace.tsv
    equal "$(cells iteration trace.tsv) $(where iteration 0 trace.tsv | column beta)" "0 1 2 3 4 5 0.3"
    column loss trace.tsv | sort -c -gr
    equal "$(sir-fit "${options[@]}" | column status)" unconverged
    sir-fit --infected I --from 12 counts.tsv >fit.tsv
    same_column beta fit.tsv <(tsv beta 0.4 0.6 0.9) 0.01
    same_on_threads sir-fit --fit-initial counts.tsv
    same_in_shards sir-fit counts.tsv
}

@test "the filter keeps the school and Eyam, and refuses a point source" {
    need_reference
    # The ranges are those of an independent Gaussian filter: 3.18 to 4.50, and 1.27 to 1.92.
    sir-fit --infected in_bed --population 763 "$DATA/outbreaks/boarding_school_1978.tsv" >fit.tsv
    holds fit.tsv 3.78
    near "$(column r0_low fit.tsv)" 3.18 0.35
    near "$(column r0_high fit.tsv)" 4.50 0.45
    sir-fit "$DATA/outbreaks/eyam_1666.tsv" >fit.tsv
    holds fit.tsv 1.56
    near "$(column r0_low fit.tsv)" 1.27 0.13
    near "$(column r0_high fit.tsv)" 1.92 0.19
    sir-fit --population 492 --gamma 0.5 "$DATA/outbreaks/norovirus_school_2001.tsv" >fit.tsv
    equal "$(column status fit.tsv) $(column r0 fit.tsv)" "misfit NA"
}

@test "unreported cases hide R0, until gamma or their share is given" {
    options=(--population 1e5 "$FAULTS/verdicts/half-reported.tsv")
    equal "$(sir-fit "${options[@]}" 2>notes | column status)" unidentified
    grep -q 'give --gamma, or --reporting' notes
    sir-fit --gamma 0.25 "${options[@]}" >fit.tsv
    holds fit.tsv 2
    near "$(column reporting fit.tsv)" 0.5 0.02
    sir-fit --reporting 0.5 "${options[@]}" >fit.tsv
    holds fit.tsv 2
    gen-outbreak --population 1e5 --initial 20 --reporting 0.5 >half.tsv
    equal "$(sir-fit --infected I --population 1e5 half.tsv | column status)" unidentified
}

@test "with exact counts in close rows, the error of R0 is that of counting the events" {
    gen-outbreak --r0 2.5 --population 5000 --initial 50 --every 0.25 >counts.tsv
    sir-fit counts.tsv >fit.tsv
    # Each rate's estimate is its events over their exposure, with a relative variance of 1 / events.
    read -r r0 error < <(awk 'NR > 2 { meetings += ($3 * $4 + S * I) / 2 / 5000; sick += ($4 + I) / 2; cases += $6 }
        { S = $3; I = $4; R = $5 }
        END { print cases / meetings / (R / sick), sqrt(1 / cases + 1 / R) }' counts.tsv)
    near "$(column r0 fit.tsv)" "$r0" "$r0 * $error / 3"
    near "$(column r0_se fit.tsv)" "$r0 * $error" "$r0 * $error / 10"
    near "$(column r0_high fit.tsv)" "$(column r0_low fit.tsv) + 3.92 * $r0 * $error" "0.4 * $r0 * $error"
    # As shares, the counts show the number of people by their smallest step.
    awk -v OFS='\t' 'NR > 1 { $3 /= 5000; $4 /= 5000; $5 /= 5000 } { print $2, $3, $4, $5 }' counts.tsv |
        sir-fit >shares.tsv
    same_column r0_low shares.tsv fit.tsv 0.001
    same_column r0_high shares.tsv fit.tsv 0.001
}

@test "gen-outbreak has the final size of theory, and the noise that is asked for" {
    # 1 - z = exp(-2 z) at z = 0.7968, and 200 runs of 2,000 people give that to 0.0015.
    gen-outbreak --population 2000 --initial 10 --runs 200 --every 500 >ends.tsv
    near "$(where time 500 ends.tsv | awk 'NR > 1 { R += $5 } END { print R / 200 / 2000 }')" 0.7968 0.007
    variance() {
        gen-outbreak --population 100 --initial 100 --runs 5000 --until 0 "$@" |
            awk 'NR > 1 { sum += $4; squares += $4 ^ 2 } END { print squares / 5000 - (sum / 5000) ^ 2 }'
    }
    near "$(variance --reporting 0.5)" 25 2
    near "$(variance --noise poisson)" 100 8
    near "$(variance --noise negative-binomial --dispersion 20)" 600 50
    same_in_shards gen-outbreak --population 100 --runs 5 --noise poisson
}

@test "sir-fit: the order of rows does not matter, an absent row is one of NA, and every row is counted" {
    gen-outbreak --population 3000 --initial 10 --noise poisson --until 70 >whole.tsv
    awk -v OFS='\t' 'NR % 9 == 5 { $3 = $4 = $5 = $6 = "NA" } { print }' whole.tsv >blank.tsv
    for columns in "" "--infected I" "--new new --gamma 0.25"; do
        # shellcheck disable=SC2206  # the words are options
        fit=(sir-fit --population 3000 --to 60 $columns)
        "${fit[@]}" blank.tsv >fit.tsv
        equal "$(column status fit.tsv)" ok
        grep -v NA blank.tsv | "${fit[@]}" | cmp - fit.tsv
        mlr --tsv --seed 1 shuffle blank.tsv | "${fit[@]}" | cmp - fit.tsv
        used=$("${fit[@]}" --emit curve blank.tsv 2>notes | awk 'NR > 1 && $4 != "NA"' | wc -l)
        equal "$(awk -v used="$used" '/left out/ { used += $4 } END { print used }' notes)" 71
    done
    gen-outbreak --population 1000 --runs 6 >runs.tsv
    same_on_threads sir-fit --emit curve runs.tsv
}

@test "sir-fit reads weeks across a new year, months with one absent, and hours" {
    options=(--population 20000 --gamma 0.09)
    sir-fit "${options[@]}" "$FAULTS/time/year-week-dated.csv" >fit.tsv
    equal "$(column status fit.tsv)" ok
    sir-fit "${options[@]}" "$FAULTS/time/year-week-one-season.csv" | cmp - fit.tsv
    gen-outbreak --gamma 0.02 --initial 20 --every 30.44 --until 500 --noise poisson |
        awk 'NR == 1 { print "month cases" } NR > 2 { printf "%d-%02d %s\n", 2020 + NR / 12, NR % 12 + 1,
            NR == 10 ? "NA" : $6 }' >months.txt
    sir-fit --population 1e4 --gamma 0.02 months.txt >fit.tsv
    near "$(column r0 fit.tsv)" 2 0.3
    grep -v NA months.txt | sir-fit --population 1e4 --gamma 0.02 | cmp - fit.tsv
    sir-solve --beta 12 --gamma 4 --population 1000 --until 2 --every 0.125 |
        awk -v OFS=, 'NR > 1 { $2 = sprintf("2024-03-%02d %02d:00", 1 + $2, $2 * 24 % 24) } { $1 = $1; print }' |
        sir-fit >fit.tsv
    gives fit.tsv 12 4 1e-4
    refuses 1 --missing sir-fit --population 1e4 <(tsv I 3 9 -999 60 90 70 30 10 4 2)
}

@test "sir-fit refuses running totals" {
    gen-outbreak --until 70 --initial 20 | awk 'BEGIN { print "time cases" } NR > 1 { print $2, sum += $6 }' >totals.txt
    refuses 1 "covid-clean --cumulative" sir-fit --population 1e4 --gamma 0.25 totals.txt
    equal "$(sir-fit --population 1e7 --gamma 0.25 --incident totals.txt | column r0)" NA
    refuses 1 "covid-clean" sir-fit --population 1e4 <(tsv 'date state fips cases deaths' '2020-03-01 Ohio 39 1 0')
}

@test "gauss-fit finds an area that is not 1, and a shape that is not normal" {
    gauss-fit "$FAULTS/verdicts/bin-shares.csv" >fit.tsv
    near "$(column sigma fit.tsv)" 1 1e-3
    near "$(column area fit.tsv)" 0.5 1e-3
    equal "$(gauss-fit --method descent "$FAULTS/verdicts/bin-shares.csv" | column status)" misfit
    points() {
        awk 'BEGIN { print "x y"; for (x = -6; x <= 6; x += 0.25) print x, '"$1"' }'
    }
    near "$(points 'int(4000 * exp(-(x - 1) ^ 2 / 8))' | gauss-fit | column sigma)" 2 0.002
    points '(exp(-(x - 2) ^ 2 / 2) + exp(-(x + 2) ^ 2 / 2)) / 5.013' >two-peaks.txt
    gauss-fit two-peaks.txt >fit.tsv
    equal "$(column status fit.tsv) $(column sigma fit.tsv)" "misfit NA"
    { echo x y && echo 7 NA && sed 1d two-peaks.txt | sort -k 2; } | gauss-fit 2>notes | cmp - fit.tsv
    grep -q 'left out 1 row' notes
}

# bats test_tags=slow
@test "the intervals and verdicts keep their error rates" {
    "$ROOT/tests/validate.sh" "$PHASEPIPE_BIN/.." quick epidemic
}

# bats test_tags=slow
@test "sir: gives an interval and a band, also from a published file" {
    phasepipe sir
    equal "$(grep -c '<svg' out/sir/report.html)" 2
    grep -q '^The [0-9]* rows of simulated counts, from 0 to .* give R0 = .* (95% interval' out/sir/finding.txt
    between "$(awk 'NR > 1 { held += $5 <= $3 && $3 <= $6 } END { print held / (NR - 1) }' out/sir/points.tsv)" 0.9 1
    equal "$(stages_run sir)" ""
    daily_cases | awk -v OFMT=%.12g 'BEGIN { print "date,state,fips,cases,deaths" }
        NR > 1 { print $1, "Ohio", 39, sum += $2, 0 }' OFS=, >published.csv
    phasepipe sir INPUT=published.csv POPULATION=1e5 FIT='sir-fit --gamma 0.2'
    grep -q 'of region Ohio, from 2021-01-0. to 2021-03-22, give R0 = 2.5 ' out/sir/finding.txt
}

# bats test_tags=slow
@test "sir: says so when there is no outbreak, or not one of a well-mixed crowd" {
    awk 'BEGIN { print "time I"; for (t = 1; t <= 50; t++) print t, 20 + t * t * t % 11 }' >steady.txt
    phasepipe sir INPUT=steady.txt POPULATION=1e5
    grep -q '^The 50 rows of counts, from 1 to 50, .* so there is no R0' out/sir/finding.txt
    phasepipe sir SIMULATE='sir-lattice --sweeps 600 --runs 20'
    grep -q 'do not follow one outbreak in a well-mixed crowd' out/sir/finding.txt
    grep -q 'ends at beta = 0.05' out/sir/finding.txt
}
