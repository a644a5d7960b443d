#!/usr/bin/env bats
# Every pipeline on a file whose name and labels are markup and shell code, seen in a browser.
# bats file_tags=slow

load ../helpers

# shellcheck disable=SC2016  # none of this may be expanded
ODD='<script>document.title=`touch ran`<\x2fscript>$(touch ran)"'\''<img src=x>'

# The input of a kind of pipeline, with ODD in its labels or in the names of its columns.
odd_input() {
    case $1 in
    forecast | backtest | larc) gen-cases --regions 2 --days 160 | sed "s|^synthetic-|$ODD|" ;;
    onset) gen-graph --nodes 200 | awk '{ print $0 "\t" (NR > 1 ? NR : "time") }' | sed "2,\$s|[0-9][0-9]*\t|$ODD&|g" ;;
    transition) gen-dynamics --rows 100 --runs 2 | sed "2,\$s|^|$ODD|" ;;
    sir) sir-solve | sed "2,\$s|^|$ODD|" ;;
    causality) gen-dynamics --model logistic --rows 150 | sed "1s|\t|\t$ODD|g" ;;
    cross-section) gen-dynamics --model repressilator --rows 60 | sed "1s|\t|\t$ODD|g" ;;
    *) gen-graph --model barabasi-albert --nodes 300 --links 3 | sed "2,\$s|[0-9][0-9]*|$ODD&|g" ;;
    esac
}

# check NAME [VARIABLE=value...]
check() {
    local file="${ODD//\\x2f/} $1.tsv" figures
    odd_input "$1" >"$file"
    phasepipe "$1" "INPUT=$file" "${@:2}"
    equal "$(find . -name ran)" ""
    run -1 grep -E '<script|<img' "out/$1/report.html"
    run -1 grep 'Nothing to draw' "out/$1/report.html"

    command -v chromium >/dev/null || skip "the report needs chromium to be seen"
    HOME=$PWD chromium --headless --no-sandbox --disable-gpu --dump-dom "file://$PWD/out/$1/report.html" \
        >seen.html 2>/dev/null
    equal "$(grep -c -E '<script|<img' seen.html)" 0
    grep -q "^<title>$(sed -n 's|<h1>\(.*\)</h1>|\1|p' "$ROOT/pipelines/$1/page.html")</title>" seen.html
    # Each figure must have come out as an element with lines in it.
    figures=$(awk '/<svg/ { drawn = 0 } /<path/ && !drawn++ { count++ } END { print count }' seen.html)
    equal "$figures" "$(grep -c '<svg' "out/$1/report.html")"
    between "$figures" 1 99
}

@test "report of forecast" { check forecast; }
@test "report of backtest" { check backtest FORGET=1 WINDOWS=7 POINTS=10 'TRAIN=esn-train --nodes 50'; }
@test "report of larc" { check larc; }
@test "report of percolation" { check percolation BINS=3 CONFUSION_STEPS=300; }
@test "report of onset" { check onset; }
@test "report of transition" { check transition; }
@test "report of protect" { check protect RUNS=300 COPIES=2; }
@test "report of causality" { check causality SURROGATES=39; }
@test "report of cross-section" { check cross-section; }
@test "report of growth" { check growth NODES=500 RUNS=2 EVERY=0.5 ORDERS=5; }
@test "report of sync" { check sync MAP_COUPLING=0,1 MAP_TRANSMISSION=0,1 RUNS=1; }
@test "report of sir" { check sir; }
@test "report of outbreak" { check outbreak GRAPHS=8 UNSEEN=1 NETWORK_TRAINING=50 'TRAIN=gru-train --steps 30'; }
