#!/usr/bin/env bats
# Libraries of reservoirs, and forecasts from a few points.

load ../helpers

LIBRARY=$FIXTURES/larc-1.tsv

growth() {
    gen-cases --regions 2 --days 90 | covid-clean -q | covid-transform --window 1 >growth.tsv
}

@test "a stored larc/1 library gives its pinned forecasts" {
    for method in latent nearest; do
        larc-predict --library "$LIBRARY" --method $method --origins all "$FIXTURES/larc-1-points.tsv" >forecast.tsv
        # The decoder works in single precision.
        same_column growth_average1_shift1 forecast.tsv "$FIXTURES/larc-1-$method-forecast.tsv" 1e-4
        diff <(cut -f 1-4 forecast.tsv) <(cut -f 1-4 "$FIXTURES/larc-1-$method-forecast.tsv")
    done
}

@test "a library of sine waves continues one of an unseen phase and period from five points" {
    waves() {
        awk -v periods="$1" -v phase="$2" 'BEGIN { print "region\ttime\tx"; count = split(periods, period, " ")
            for (i = 1; i <= count; i++) for (t = 1; t <= 100; t++)
                print period[i] "\t" t "\t" 50 + 10 * sin(6.2831853 * t / period[i] + phase) }'
    }
    waves '6 7 8 9 10 11 12 14' 0 | esn-train --nodes 30 --ridge 0.01 --origins 85: |
        larc-embed --save library.tsv >codes.tsv
    equal "$(head -n 1 codes.tsv | xargs)" "region origin $(echo e{1..12}) error"
    waves 9.3 1 >new.tsv
    for method in latent nearest; do
        # The mean of 50 would be off by 6.4.
        between "$(head -n 6 new.tsv | larc-predict --library library.tsv --method $method |
            forecast-score --truth new.tsv | column mae)" 0 3
    done
}

@test "only the last points count, and neither threads nor shards" {
    growth
    esn-train --nodes 20 --origins all growth.tsv >models.tsv
    same_on_threads larc-embed --steps 30 --save library.tsv models.tsv
    same_on_threads larc-predict --library library.tsv --origins ::9 growth.tsv
    same_in_shards larc-predict --library library.tsv --origins ::9 growth.tsv
    cmp <(larc-predict --library library.tsv --origins 2020-04-15 growth.tsv) \
        <(grep -E 'region|2020-04-1[1-5]' growth.tsv | larc-predict --library library.tsv)
    head -n 2 models.tsv | larc-embed --steps 1 --save one.tsv
    equal "$(larc-predict --library one.tsv growth.tsv | column growth_average1_shift1 | grep -c '[0-9]')" 14
}

@test "mixed reservoirs, other columns and damaged libraries are refused by name" {
    growth
    refuses 1 "another reservoir" larc-embed <(esn-train --nodes 20 growth.tsv &&
        esn-train --nodes 20 --seed 2 growth.tsv)
    refuses 1 "no models" larc-embed --save library.tsv <(head -n 3 growth.tsv | esn-train -q)
    refuses 1 "No space left" larc-embed --steps 1 --save /dev/full <(esn-train --nodes 20 growth.tsv)
    refuses 1 "covid-transform --method average --window 1" larc-predict --library "$LIBRARY" "$ROOT/samples/cases.tsv"
    refuses 1 "the library's is 1" larc-predict --library "$LIBRARY" <(sed -n '1p;2~7p' growth.tsv | head -n 9)
    refuses 1 "it needs a newer" larc-predict --library <(sed 's|larc/1|larc/2|' "$LIBRARY") growth.tsv
    refuses 1 "the model is damaged" larc-predict --library <(sed '2s/,[^,]*,/,/9' "$LIBRARY") growth.tsv
    refuses 1 "is 'esn/1', but this tool reads 'larc/1'" larc-predict --library "$FIXTURES/esn-1-cases.tsv" growth.tsv
}

# bats test_tags=slow
@test "from five points of the US series it has at most 0.6 of a line's errors" {
    need_reference
    phasepipe larc SIZE=paper "INPUT=$DATA/cases/nyt-us.csv" 'CLEAN=covid-clean --cumulative' errors.tsv
    for method in larc nearest; do
        between "$(where method $method out/larc/errors.tsv | column cumulative_error_ratio)" 0 0.6
        between "$(where method $method out/larc/errors.tsv | column nmae_ratio)" 0 0.6
    done
}
