#!/usr/bin/env bats
# bats file_tags=slow
# The manual says what the tools do.

load ../helpers

@test "every command of the manual prints what its page shows" {
    for page in "$ROOT"/README.md "$ROOT"/tools/{,*/}*.md; do
        "$ROOT/tests/tools/transcript.sh" "$page"
    done
}

@test "a page that shows another number, or hides a failure, is caught" {
    page() { printf '%s\n' '```console' "$@" '```' >page.md && "$ROOT/tests/tools/transcript.sh" page.md; }
    page '$ seq 0.126 1 5' 0.13 ... 3.126 ...
    run -1 page '$ seq 0.126 1 5' 0.14 ...
    run -1 page '$ seq 2' 1
    run -1 page '$ false'
}

@test "every link between the pages leads to a file" {
    while IFS=: read -r page link; do
        [[ -e ${page%/*}/${link:2} ]] || { echo "$page: ${link:2}" && false; }
    done < <(grep -roE --include='*.md' '\]\([^)#:]+' "$ROOT"/{README.md,tools,lib,pipelines,tests,samples} |
        grep -v '(https\?$')
}

@test "the README's pipe, and the recipes of earlier releases, run" {
    ln -s "$ROOT/samples" .
    # shellcheck disable=SC2016  # the fences of Markdown
    sed -n '/^```sh$/,/^```$/ { /^```/d; p }' "$ROOT/README.md" | bash -e -o pipefail >results
    bash "$ROOT/tests/tools/released.sh" >>results
    between "$(wc -l <results)" 500 1e6
}
