#!/usr/bin/env bats
# Direct links, the season, and the causality pipeline.

load ../helpers

# system FAMILY ROWS [RUNS]
system() {
    awk -v family="$1" -v rows="$2" -v runs="${3:-1}" -f "$BATS_TEST_DIRNAME/systems.awk"
}

# The links whose strength is over 0.06, as cause>effect@lag. Chance seldom gives that in 600 rows.
links() {
    awk -F '\t' '$NF == "yes" && $(NF - 3) > 0.06 { print $(NF - 6) ">" $(NF - 5) "@" $(NF - 4) }' | xargs
}

@test "a chain gives its direct links with their lags, and no indirect or reverse one" {
    equal "$(system var 600 | edm-granger | links)" "s1>s2@1 s1>s4@1 s2>s3@1"
    equal "$(system saturating 600 | edm-granger | links)" "s1>s2@2 s1>s4@2 s2>s3@2"
    equal "$(system product 600 | edm-granger | links)" "s1>s3@1 s1>s4@2 s2>s3@1"
    equal "$(system blooms 600 | edm-granger -q | links)" "s1>s2@1 s1>s4@1 s2>s3@1"
}

# y = x[t - 3] + e, all of variance 1, has twice the error without x. The standard error is 0.02.
@test "strength is the logarithm of the ratio of errors" {
    awk 'function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185307 * rand()) }
        BEGIN { print "x\ty"; for (t = 0; t < 5000; t++) print (x[t] = normal()) "\t" x[t - 3] + normal() }' |
        edm-granger | where cause x >link.tsv
    near "$(column strength link.tsv)" "log(2)" 0.08
    equal "$(column lag link.tsv)" 3
}

@test "rain drives grass, and not the reverse" {
    equal "$(edm-granger "$FAULTS/verdicts/rain-drives-grass.tsv" | cells link)" "yes no"
}

@test "no plankton drives the temperature of Lake Washington" {
    need_reference
    edm-granger "$DATA/series/lake_washington.tsv" >links.tsv 2>notes
    equal "$(where effect Temp links.tsv | column link | sort | uniq -c | xargs)" "17 no"
    grep -q 'cycle of 12 rows' notes
}

@test "a season of any period is found, also in replicates that start at different times" {
    system var_season 600 | cut -f 2- >season.tsv
    equal "$(edm-granger season.tsv 2>notes | links)" "s1>s2@1 s1>s4@1 s2>s3@1"
    grep -q 'cycle of 12.37 rows' notes
    equal "$(edm-granger --period 12.37 season.tsv | links)" "s1>s2@1 s1>s4@1 s2>s3@1"
    awk -v OFS='\t' '{ print NR == 1 ? "replicate\ttime" : int(NR / 41) OFS NR, $0 }' season.tsv >plots.tsv
    equal "$(edm-granger plots.tsv 2>notes | links)" "s1>s2@1 s1>s4@1 s2>s3@1"
    grep -q 'cycle of 12.37 rows' notes
    equal "$(system var 600 | edm-granger 2>&1 >/dev/null)" ""
    refuses 1 "twice as many rows" edm-granger --period 365.25 season.tsv
}

@test "gaps, absent times and short replicates leave the links" {
    equal "$(system var_gaps 900 | edm-granger | links)" "s1>s2@1 s1>s4@1 s2>s3@1"
    equal "$(system var_replicates 900 | edm-granger | links)" "s1>s2@1 s1>s4@1 s2>s3@1"
    system var 300 | awk -v OFS='\t' '{ $1 = NR == 1 ? "time" : NR } 1' >whole.tsv
    equal "$(awk 'NR % 37 != 5' whole.tsv | edm-granger -q)" \
        "$(awk -v OFS='\t' 'NR % 37 == 5 { for (i = 2; i <= NF; i++) $i = "NA" } 1' whole.tsv | edm-granger -q)"
}

@test "units, the order of columns, threads and shards change no result" {
    system var_season 200 3 >runs.tsv
    edm-granger -q runs.tsv >plain.tsv
    awk -v OFS='\t' -v CONVFMT=%.17g 'NR > 1 { $2 = 1e-30 * ($2 + 50); $3 *= 1e40 } 1' runs.tsv |
        edm-granger -q >scaled.tsv
    same_column strength scaled.tsv plain.tsv 1e-6
    same_column strength <(edm-granger -q --columns s5,s4,s3,s2,s1 runs.tsv | LC_ALL=C sort -n) plain.tsv 1e-6
    same_on_threads edm-granger runs.tsv
    system var_season 200 >one.tsv
    same_on_threads edm-granger one.tsv
    same_in_shards edm-granger runs.tsv
}

@test "what cannot be tested is NA, with a note" {
    run -0 edm-granger <(system var 12)
    [[ $output == *"could not test 20 of 20 pairs"* && $output == *$'s1\ts2\tNA\tNA\tNA\tNA\tno'* ]]
    system var 100 2 | awk -v OFS='\t' '$1 == 2 { $6 = 7 } 1' | edm-granger >links.tsv 2>notes
    grep -q "could not test 8 of 20 pairs of run '2'" notes
    refuses 1 "two columns that vary" edm-granger <(tsv 'x flat' '1 5' '3 5' '2 5')
}

# bats test_tags=slow
@test "the error rates of edm-granger, edm-ccm and edm-screen hold" {
    "$ROOT/tests/validate.sh" "$PHASEPIPE_BIN/.." quick edm
}

# bats test_tags=slow
@test "causality: finds the links of its sample, and takes groups, gaps and labels that are markup" {
    gen-dynamics --model logistic --rows 300 --spurious 2 --noise 0.02 | sed '1s/spurious_1/u/; 1s/spurious_2/v/' |
        cmp - "$ROOT/samples/coupled-maps.tsv"
    phasepipe causality
    equal "$(where link yes out/causality/links.tsv | cut -f 1,2,8 | tail -n +2 | sort | xargs)" "u v drives x y drives"
    equal "$(grep -c '<svg' out/causality/report.html)" 4
    equal "$(stages_run causality)" ""
    gen-dynamics --model logistic --rows 15 --runs 2 |
        sed "1s|x|<script>\`touch ran\`|; 5s/\t[^\t]*$/\tNA/" >odd.tsv
    phasepipe causality INPUT=odd.tsv SURROGATES=19
    grep -q '^The 30 rows of 2 series in 2 groups are too few' out/causality/report.html
    run -1 grep '<script>' out/causality/report.html
    [[ ! -e ran ]]
}

# bats test_tags=slow
@test "causality: rain drives grass by both methods, and unrelated series show nothing" {
    phasepipe causality INPUT="$FAULTS/verdicts/rain-drives-grass.tsv"
    grep -q '1 of 2 ordered pairs shows .*: rain drives grass (lag 1)\.$' out/causality/finding.txt
    equal "$(cells cross_mapping out/causality/links.tsv)" "drives coupled"
    phasepipe causality INPUT=<(system null_ar95 200) SERIES=s1:s3
    grep -q '^In 200 rows of 3 series, none of the 6 ordered pairs' out/causality/finding.txt
}
