#!/usr/bin/env bats
# A column gets its role from its name or from an option, and everything is accounted for.

# shellcheck disable=SC2154  # bats sets $stderr

load ../helpers

setup() {
    set -o pipefail
    cp "$FAULTS"/columns/* "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
}

# values SEPARATOR 'CELL|CELL...' [OPTION...]: how a column of these cells is read.
values() {
    { echo "time$1x" && tr '|' '\n' <<<"$2" | awk -v mark="$1" '{ print NR mark "\"" $0 "\"" }'; } |
        trend-predict --method flat --horizon 1 --origins all --allow-negative "${@:3}" | cells x
}

picked() {
    tsv 'time id a1 a2 b1 name b2' '1 7 1 2 3 x 4' | trend-predict --method flat "$@" | head -n 1 | cut -f 5- | xargs
}

@test "ids are carried along and are never features, and a note names the features" {
    tsne-kmeans id-column.csv >result 2>notes
    grep -q "took 2 columns: f1, f2; left out 'sample_id'" notes
    equal "$(cluster-score result | column accuracy) $(column sample_id result | head -n 1)" "1 1000"
    tsv 'Unnamed:_0 ID sampleID lipid' '0 5 6 1' '1 6 7 2' | sed 's/:_/: /' | tsne-kmeans --cluster-on rows >result
    equal "$(head -n 1 result | cut -f 1-4 | tr '\t' ,)" "Unnamed: 0,ID,sampleID,tsne1"
    for name in No 'ID number'; do
        (echo "$name,a" && seq 12 | sed 's/$/,1/') |
            tsne-kmeans --cluster-on rows 2>&1 >/dev/null | grep -q '1 column: a'
    done
    tsne-kmeans --cluster-on rows coin-flips.tsv 2>&1 >/dev/null | grep -q 'features 17 columns: T, s0, .*, s15'
    equal "$(edm-ccm --summary t-column.csv | cells cause)" "x y"
}

@test "--columns takes names, ranges, patterns and exclusions" {
    equal "$(picked)" "a1 a2 b1 b2"
    equal "$(picked --columns a2:b1,id)" "a2 b1 id"
    equal "$(picked --columns 3:4)" "a1 a2"
    equal "$(picked --columns 'B*,a1')" "b1 b2 a1"
    equal "$(picked --columns -a2)" "a1 b1 b2"
    equal "$(picked --columns 'a1:,!name,-?1')" "a2 b2"
    refuses 1 "no column 'c*'" picked --columns 'c*'
    refuses 1 "is no range" picked --columns b1:a1
}

@test "a first row of data is not taken for the header, nor a header of numbers for data" {
    refuses 1 "the first row looks like data" tsne-kmeans headerless.csv
    refuses 1 "the first row looks like data" tsne-kmeans <(tsv 'oak 1.5 2.5' 'elm 1.4 2.6')
    refuses 1 "the first row looks like data" trend-predict <(tsv '2020-03-01 5' '2020-03-02 6')
    equal "$(tsne-kmeans --no-header --cluster-on rows headerless.csv | cells cluster)" "0 0 1 1 0 1"
    for header in 'gene 0.5 1 2' 'gene 907 13 55' ' 0 1 2'; do
        equal "$(tsv "$header" 'a 0.1 0.2 0.3' 'b 1.1 1.2 1.3' | tsne-kmeans --cluster-on rows | cells cluster)" "0 1"
    done
    equal "$(cluster-score pandas-index.csv | cut -f 1,2 | tail -n 1 | xargs)" "3 1"
}

@test "numbers that can be read in only one way are read" {
    equal "$(values , '1,276.47|12|1,234|1,23,456')" "1276.47 12 1234 123456"
    equal "$(values , '987|1,230|2,345')" "987 1230 2345"
    equal "$(values ';' '987|1.230|2.345')" "987 1230 2345"
    equal "$(values ';' '1.276,47|1.234|0,5')" "1276.47 1234 0.5"
    equal "$(values $'\t' '0,5|1,234|−2')" "0.5 1.234 -2"
    equal "$(values , "1 234|1'234.5|1 000 000")" "1234 1234.5 1000000"
    equal "$(values , '80.1%|0|5 %')" "0.801 0 0.05"
    cmp <(tsne-kmeans thousands.csv) <(tsne-kmeans no-total-row.csv)
    near "$(edm-ccm --summary percent.csv | where cause x | where effect y | column rho)" 0.937 0.001
}

@test "numbers that can be read in two ways are refused until --decimal settles them" {
    refuses 1 ":3: column 'x': this could be 1.234 or 1234; give --decimal" values , '2|1,234'
    equal "$(values , '2|1,234' --decimal point) $(values , '2|1,234' --decimal comma)" "2 1234 2 1.234"
    refuses 1 "this could be 1.234 or 1234" values $'\t' '1.234|12,5'
    equal "$(values $'\t' '1.234|12,5' --decimal comma)" "1234 12.5"
    refuses 1 "numbers with % and without" values , '80%|75'
}

@test "a code for a missing value is refused, and --missing names it" {
    refuses 1 "-999 looks like a code for a missing value" edm-simplex -E 1 --summary edm-sentinel.csv
    near "$(edm-simplex -E 1 --summary --missing -999 edm-sentinel.csv | column rho)" 0.998 0.001
    refuses 1 "give --missing -99.9" values , '5000|-99.9|20|3'
    for code in -32768 65535 -6999 1e+20 9.96921e+36; do
        refuses 1 "give --missing $code" values , "$(seq -s '|' 12)|$code"
    done
    refuses 1 "give --missing 9999" values , "$(seq -s '|' 12)|9999"
    equal "$(values , '1|-999.0|?|4' --missing '-999,?')" "1 4"
    equal "$(values , '1|-999|4' --missing NA) $(values , '-90|-99|50|999')" "1 -999 4 -90 -99 50 999"
    equal "$(values , '1|Inf|-inf|4' 2>notes)" "1 4"
    grep -q "took 2 infinite values as missing" notes
}

@test "a row of totals is refused by its name or by its sums, and a gene called SUM1 is not" {
    refuses 1 "is a row of totals" tsne-kmeans --cluster-on rows total-row.csv
    refuses 1 "the sum of the other rows" tsne-kmeans --cluster-on rows <(sed s/Total/Gesamt/ total-row.csv)
    equal "$(tsne-kmeans --cluster-on rows genes.tsv | cells gene)" "7SK TP53 SUM1"
}

@test "a last line without an end, and titles, get a note" {
    run --separate-stderr trend-predict --method flat cut.tsv
    [[ $stderr == *"cut.tsv: the last line has no end"* ]]
    run --separate-stderr trend-predict --method flat <(tsv Cases 'time x' '1 2')
    [[ $stderr == *"skipped 1 row of titles above line 2" ]]
}
