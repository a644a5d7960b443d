#!/usr/bin/env bats
# What holds for every tool.

# shellcheck disable=SC2154  # bats sets $stderr

load ../helpers

tools() {
    basename -s .c "$ROOT"/tools/*/*-*.c
}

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

# Runs the example in a tool's help, in a folder of its own, and records the tool's first call: its
# options in `options`, and its input, if it reads one, in the file "input".
run_example() {
    mkdir -p "$1/spy"
    cd "$1" || return
    cat >spy/"$1" <<END
#!/usr/bin/env bash
if mkdir spy/called 2>/dev/null; then
    : >spy/call
    for word; do printf '%s\\0' "\$word" >>spy/call; done
    tee spy/stdin | ${PHASEPIPE_BIN@Q}/$1 "\$@"
else
    ${PHASEPIPE_BIN@Q}/$1 "\$@"
fi
END
    chmod +x spy/"$1"
    "$1" --help >spy/help
    sed '1,/^Example:/d' spy/help >spy/example
    PATH=$PWD/spy:$PATH bash -e -o pipefail spy/example </dev/null >spy/result
    between "$(wc -l <spy/result)" 2 1e9
    mapfile -d '' options <spy/call
    if [[ -s spy/stdin ]]; then
        mv spy/stdin input
    elif grep -q '^Usage: .*FILE' spy/help; then
        cp "${options[-1]}" input
        unset 'options[-1]'
    fi
}

# bats test_tags=slow
@test "every tool: its example, threads, a full disk, a closed pipe, and empty or wrong input" {
    for tool in $(tools); do
        echo "$tool"
        cd "$BATS_TEST_TMPDIR"
        run_example "$tool"
        call=("$tool" "${options[@]}" --quiet)
        [[ ! -e input ]] || call+=(input)
        "${call[@]}" -j 1 >one
        "${call[@]}" -j 2 | cmp - one
        if "${call[@]}" --shard 1/2 >/dev/null 2>&1; then
            same_in_shards "${call[@]}"
        else
            refuses 2 "cannot be sharded" "${call[@]}" --shard 1/2
        fi
        refuses 1 "No space left" bash -c '"$@" >/dev/full' - "${call[@]}"
        "${call[@]}" 2>messages | true
        [[ ! -s messages ]]
        [[ -e input ]] || continue

        head -n 1 input >header
        mv header input
        run --separate-stderr "${call[@]}"
        # Either a header alone, or a message.
        [[ $status.${#lines[@]} == 0.1 || ($status == 1 && $stderr == "$tool: "*) ]]
        : >input
        refuses 1 "the input is empty" "${call[@]}"
        printf 'alpha\nbeta\n' >input
        run -1 --separate-stderr "${call[@]}"
        [[ $stderr == "$tool: input:"* ]]
    done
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

# bats test_tags=slow
@test "the cookbook and the README's pipe run" {
    # shellcheck disable=SC2016  # the fences of Markdown
    sed -n '/^```sh$/,/^```$/ { /^```/d; p }' "$ROOT/tools/README.md" "$ROOT/README.md" >recipes
    between "$(grep -c '^[a-z]' recipes)" 15 99
    ln -s "$ROOT/samples" .
    bash -e -o pipefail recipes >results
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
