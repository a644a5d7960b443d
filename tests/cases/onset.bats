#!/usr/bin/env bats

load ../helpers

@test "running totals are refused, unless --incident says that they are new cases" {
    tsv 'region population' 'synthetic-1 1e6' >people.tsv
    gen-cases --regions 1 --days 60 --cumulative >totals.tsv
    refuses 1 "running totals; covid-clean --cumulative" covid-onset --population people.tsv totals.tsv
    refuses 1 "New York Times hold running totals" covid-onset --population people.tsv "$FAULTS/counts/late-region.csv"
    passing=$(awk 'NR > 1 && (sum += $3) > 100 { print $2; exit }' totals.tsv)
    equal "$(covid-onset --incident --population people.tsv totals.tsv | column time)" "$passing"
    equal "$(head -n 60 totals.tsv | covid-onset --population people.tsv | column time)" "$passing"
}

@test "a missing count adds nothing, with a note" {
    tsv 'region population' 'A 1e5' >people.tsv
    tsv 'region time cases' 'A 1 6' 'A 3 2' 'A 4 5' >input
    equal "$(covid-onset --population people.tsv input 2>notes | column time)" 4
    grep -q "1 missing count adds nothing" notes
}
