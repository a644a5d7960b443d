#!/usr/bin/env bats
# What holds for every tool.

load helpers

tools() {
    basename -s .c "$ROOT"/tools/*.c
}

@test "every tool has help, a version and a line in the manual, and refuses an unknown option" {
    for tool in $(tools); do
        "$tool" -h >help.txt
        grep -q '^Output: ' help.txt
        grep -q '^Source: ' help.txt
        [[ $("$tool" --version) == "$tool (phasepipe) "* ]]
        refuses 2 "unrecognized option" "$tool" --no-such-option
        grep -q "\`$tool\`" "$ROOT/tools/README.md"
    done
}

# bats test_tags=slow
@test "the example in every tool's help runs and writes rows" {
    for tool in $(tools); do
        echo "$tool"
        mkdir "$tool"
        "$tool" --help | sed '1,/^Example:/d' >"$tool/example"
        (cd "$tool" && bash -e -o pipefail example >result && [[ $(wc -l <result) -gt 1 ]])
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

@test "a full disk is an error, and a closed pipe is not" {
    refuses 1 "No space left" bash -c 'gen-cases >/dev/full'
    gen-cases --regions 1e6 2>messages | head -n 1
    [[ ! -s messages ]]
}

@test "a tool that would wait on a terminal shows its usage" {
    run -2 script -qec covid-clean /dev/null
    [[ $output == *"Usage: covid-clean"* ]]
}
