#!/usr/bin/env bats
# bats file_tags=slow

load ../helpers

setup_file() {
    export STAGE="$BATS_FILE_TMPDIR/staging area" PREFIX="/my tools"
    make -C "$ROOT" install "DESTDIR=$STAGE" "PREFIX=$PREFIX"
}

@test "an installed pipeline runs anywhere, and so does its copy under plain make" {
    unset PHASEPIPE_BIN
    PATH=$STAGE$PREFIX/bin:/usr/bin:/bin
    mkdir 'my work'
    cd 'my work'
    phasepipe forecast cases.tsv
    cmp out/forecast/cases.tsv <(covid-clean "$ROOT/samples/cases.tsv")
    phasepipe copy onset
    make -C onset BIN_SIZE=5
    grep -q '5 innermost nodes' onset/out/onset/report.html
    [[ $(phasepipe --version) == "phasepipe "[0-9]* ]]
}

@test "man pages and completions come from the option tables" {
    grep -q 'spectral radius' -i "$STAGE$PREFIX/share/man/man1/esn-train.1"
    grep -q '^percolation ' "$STAGE$PREFIX/share/man/man1/phasepipe.1"
    # shellcheck source=/dev/null
    source "$STAGE$PREFIX/share/bash-completion/completions/gen-graph"
    _gen-graph gen-graph --re x
    equal "${COMPREPLY[*]}" --rewire
    _gen-graph gen-graph po --model
    equal "${COMPREPLY[*]}" "poisson powerlaw polylog"
}

@test "every link of the installed manual leads to a file" {
    grep -roE --include='*.md' '\]\([^)#:]+[)#]' "$STAGE$PREFIX/share/phasepipe" >links
    between "$(wc -l <links)" 20 9999
    while IFS=: read -r page link; do
        [[ -e ${page%/*}/${link:2:-1} ]] || { echo "$page: $link" && false; }
    done <links
}

@test "uninstall removes every file, and no other" {
    touch "$STAGE$PREFIX/bin/other"
    make -C "$ROOT" uninstall "DESTDIR=$STAGE" "PREFIX=$PREFIX"
    equal "$(find "$STAGE" ! -type d -printf '%f\n')" other
}

@test "the tarball holds every source file" {
    make -C "$ROOT" dist "BUILD=$PWD"
    tar -xzf phasepipe-*.tar.gz
    diff -r -x build -x out -x .git -x __pycache__ "$ROOT" phasepipe-*/
}
