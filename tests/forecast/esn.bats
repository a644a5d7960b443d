#!/usr/bin/env bats
# Echo state networks.

load ../helpers

sample() {
    gen-cases --regions 4 --days 120 | covid-clean -q >cases.tsv
}

# thesis FILE ORIGINS [OPTION of covid-transform...]
thesis() {
    covid-transform "${@:3}" "$1" | esn-train --origins "$2" | esn-predict |
        covid-transform --invert --history "$1"
}

@test "a series that is too short gets no rows, and a note" {
    gen-cases --regions 1 --days 20 | covid-clean --incident >cases.tsv
    equal "$(thesis cases.tsv last 2>notes | wc -l)" 1
    grep -q "no forecast for 1 series, first that of region 'synthetic-1'" notes
}

@test "changing or removing the data after an origin never changes its forecast" {
    sample
    awk -F '\t' -v OFS='\t' 'NR > 1 && $2 > "2020-05-20" { $3 = NR % 7 ? 3 * $3 + 1 : "NA" } 1' cases.tsv >changed.tsv
    awk -F '\t' 'NR == 1 || $2 <= "2020-05-20"' cases.tsv >cut.tsv
    for file in cases changed cut; do
        thesis $file.tsv 2020-05-10:2020-05-20 >$file.out
        esn-train --nodes 40 --origins 2020-05-10:2020-05-20 $file.tsv | esn-predict >>$file.out
        trend-predict --origins 2020-05-10:2020-05-20 $file.tsv >>$file.out
    done
    equal "$(wc -l <cases.out)" $((3 * (4 * 11 * 7 + 1)))
    cmp cases.out changed.out
    cmp cases.out cut.out
    diff <(thesis cut.tsv last) <(thesis cases.tsv all | where origin 2020-05-20)
}

@test "output depends on neither threads nor shards" {
    sample
    covid-transform cases.tsv >growth.tsv
    same_on_threads esn-train --origins all growth.tsv
    mv one-thread models.tsv
    same_on_threads esn-predict models.tsv
    same_on_threads forecast-score --truth cases.tsv "$(thesis cases.tsv all >forecast.tsv && echo forecast.tsv)"
    same_in_shards esn-train --nodes 20 --origins all growth.tsv
    same_in_shards trend-predict --origins all cases.tsv
    gen-cases --regions 1 --days 1200 >long.tsv
    same_on_threads esn-train --nodes 600 long.tsv
}

@test "stored models give their pinned forecasts" {
    for name in 1-cases 1-general 2-driven; do
        esn-predict "$FIXTURES/esn-$name.tsv" >forecast.tsv
        value=$(head -n 1 forecast.tsv | awk '{ print $NF }')
        same_column "$value" forecast.tsv "$FIXTURES/esn-$name-forecast.tsv" 1e-10
        diff <(cut -f 1-4 forecast.tsv) <(cut -f 1-4 "$FIXTURES/esn-$name-forecast.tsv")
    done
}

@test "models of different reservoirs can be joined, and keep their own keys" {
    sample
    sed -i 1s/region/site/ cases.tsv
    esn-train --by site --nodes 20 cases.tsv >a.tsv
    esn-train --by site --nodes 30 --seed 2 cases.tsv >b.tsv
    diff <(cat a.tsv b.tsv | esn-predict) <(esn-predict a.tsv && esn-predict b.tsv | tail -n +2)
    equal "$(esn-predict a.tsv | column site | uniq | wc -l)" 4
}

@test "a newer or damaged model is refused by name" {
    model=$FIXTURES/esn-1-cases.tsv
    refuses 1 "'esn/3', but this tool reads 'esn/2'; it needs a newer" esn-predict <(sed 's|esn/1|esn/3|' "$model")
    refuses 1 "column 'format' is missing" esn-predict <(head -c -20 "$model")
    run -1 esn-predict <(sed '2s/,[^,]*,/,/' "$model")
    [[ $output == *"column 'readout': the model is damaged: 19 numbers where 20 belong"* ]]
    refuses 1 "not a table of esn/2 models" esn-predict "$ROOT/samples/cases.tsv"
}

@test "other series are forecast well with no options, at any scale" {
    awk 'BEGIN { print "x"; for (i = 0; i <= 170; i++) x[i] = 1.2
        for (i = 170; i < 26170; i++) {
            x[i + 1] = x[i] + 0.1 * (0.2 * x[i - 170] / (1 + x[i - 170] ^ 10) - 0.1 * x[i])
            if (i % 10 == 0 && i >= 5170) printf "%.12g\n", 1e6 * x[i] } }' >mackey-glass.tsv
    # A hundred steps are two of its cycles; the last value is off by 25%.
    head -n 2001 mackey-glass.tsv | esn-train | esn-predict --horizon 100 >forecast.tsv
    between "$(forecast-score --truth mackey-glass.tsv forecast.tsv | column nmae)" 0 0.02
}

# bats test_tags=slow
@test "the backtest of the thesis reproduces" {
    need_reference
    covid-clean "$DATA/cases/nyt-us-states.csv" | grep -vE '^(American Samoa|Guam|Northern|Puerto|Virgin Is)' >cases.tsv
    origins=2020-04-19:2020-11-05
    expect() {
        near "$(where region "$1" scores.tsv | column cumulative_error_median)" "$2" "${4:-0.1 * $2}"
        near "$(where region "$1" scores.tsv | column nmae_median)" "$3" "${4:-0.1 * $3}"
    }
    while read -r method a b c d e f; do
        trend-predict --method "$method" --allow-negative --origins $origins cases.tsv |
            forecast-score --truth cases.tsv --summary >scores.tsv
        expect "New York" "$a" "$b" 0.002
        expect Kansas "$c" "$d" 0.002
        expect overall "$e" "$f" 0.002
    done <<'END'
linear .120 .189 .291 .854 .185 .302
quadratic .295 .297 .729 .986 .432 .494
seasonal .115 .170 .181 .284 .164 .294
END
    thesis cases.tsv $origins --method local --window 6 | forecast-score --truth cases.tsv --summary >scores.tsv
    expect overall .190 .382
    thesis cases.tsv $origins | forecast-score --truth cases.tsv --summary >scores.tsv
    expect overall .173 .314
    equal "$(column origins scores.tsv | tail -n 1)" 10251
}

@test "a long seed that a spreadsheet has shortened is refused as damaged" {
    sample
    esn-train --nodes 50 --seed 20270102174358 cases.tsv >models.tsv
    equal "$(esn-predict models.tsv | wc -l)" 29
    sed 's/20270102174358/2.02701E+13/' models.tsv >saved.tsv
    run -1 esn-predict saved.tsv
    [[ $output == *"saved.tsv:2: column 'seed': the model is damaged"* ]]
    refuses 1 "a spreadsheet shortens" larc-embed saved.tsv
}
