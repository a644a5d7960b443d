#!/usr/bin/env bats
# What holds for every tool.

# shellcheck disable=SC2154  # bats sets $stderr

load ../helpers

@test "every tool has help and a version, and refuses an unknown option" {
    for tool in $(tools); do
        "$tool" -h >help.txt
        grep -q '^Output: ' help.txt
        grep -q '^Source: ' help.txt
        [[ $("$tool" --version) == "$tool (phasepipe) "* ]]
        refuses 2 "unrecognized option" "$tool" --no-such-option
    done
}

@test "the manual's tables name only tools and pipelines that exist" {
    # shellcheck disable=SC2016  # the marks of Markdown
    sed -n '/^| tool |/,/^$/ s/^| `\([a-z-]*\)`.*/\1/p' "$ROOT"/tools/*/README.md | sort -u >listed
    equal "$(tools | sort | comm -13 - listed)" ""
    sed -n 's/^| \[.*\](\(.*\)) |.*/pipelines\/\1/p' "$ROOT/pipelines/README.md" >files
    between "$(cat listed files | wc -l)" 11 999
    while read -r file; do
        [[ -f $ROOT/$file ]]
    done <files
}

# bats test_tags=slow
@test "the library's manual adds a tool with one file, and a stage with one line" {
    mkdir build
    cp -a "$ROOT"/{Makefile,lib,tools,pipelines,samples} .
    cp -a "$PHASEPIPE_BIN"/../{bin,obj,libphasepipe.a} build
    # shellcheck disable=SC2016  # the fences of Markdown
    fenced() { sed -n '/^```'"$1"'$/,/^```$/ { /^```/d; p }' lib/README.md; }
    fenced c >tools/cases/series-peak.c
    make CFLAGS=-Werror
    sed -i "/^include/i $(fenced make)" pipelines/forecast/Makefile
    PHASEPIPE_BIN=$PWD/build/bin pipelines/phasepipe forecast peaks.tsv
    equal "$(cells peak out/forecast/peaks.tsv)" \
        "$(mlr --tsv stats1 -a max -f cases -g region out/forecast/cases.tsv | cells cases_max)"
}

# bats test_tags=slow
@test "every count has a limit, and is refused with it in 1 GB of memory" {
    ulimit -v 1000000
    for tool in $(tools); do
        for option in $("$tool" --help | grep -oE -- '--[a-z-]+=N '); do
            status=0
            "$tool" "${option%N}1e18" </dev/null 2>message || status=$?
            equal "$tool $status $(grep -c "^$tool: ${option%=N}: 1e18 is above the limit of [0-9]" message)" \
                "$tool 2 1"
        done
    done
}

@test "bad usage names the option and exits with 2" {
    refuses 2 "--days: 'ten' is not a number" gen-cases --days ten
    refuses 2 "--days: '1.5' is not a whole number" gen-cases --days 1.5
    refuses 2 "--nodes: 1e12 is above the limit of 20000" esn-train --nodes 1e12
    refuses 2 "'cubic' is not one of linear, quadratic" trend-predict --method cubic
    refuses 2 "--cumulative and --incident do not go together" covid-clean --cumulative --incident
    refuses 2 "reads one file" covid-clean a b
    refuses 2 "is not I/N" gen-cases --shard 4/3
    equal "$(gen-cases --regions 1 --days 1e2 | wc -l)" 101
}

@test "a tool that would wait on a terminal shows its usage" {
    run -2 script -qec covid-clean /dev/null
    [[ $output == *"Usage: covid-clean"* ]]
}
