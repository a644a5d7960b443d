#!/usr/bin/env bats
# The tools under a cluster's limits. The sanitizers cannot run under a cap on memory.
# bats file_tags=slow

load ../helpers

# capped OPTION LIMIT COMMAND...
capped() (
    ulimit "$1" "$2"
    timeout 60 "${@:3}"
)

@test "under a cap on memory a tool takes fewer threads, and gives the same bytes" {
    gen-cases --regions 56 --days 60 | covid-clean -q | covid-transform -q >growth.tsv
    gen-dynamics --model logistic --rows 300 >maps.tsv
    esn-train --nodes 100 growth.tsv >models.tsv
    for cap in '-v 2000000' '-v 500000' '-d 500000'; do
        capped "${cap% *}" "${cap#* }" esn-train -j 16 --nodes 100 growth.tsv | cmp - models.tsv
    done
    capped -v 1000000 edm-ccm -j 64 maps.tsv | cmp - <(edm-ccm maps.tsv)
    capped -v 100000 edm-ccm -j 64 maps.tsv | cmp - <(edm-ccm maps.tsv)
}

@test "where OpenBLAS has no room a tool says so, and does not spin" {
    gen-cases --regions 2 --days 100 | covid-clean -q | covid-transform -q >growth.tsv
    run -1 capped -v 150000 esn-train -j 1 growth.tsv
    [[ $output == *"not enough memory"* ]]
}

@test "under a limit on threads a tool takes fewer" {
    gen-dynamics --model logistic --rows 300 >maps.tsv
    # The limit does not bind root, and another user may not be let into our folders.
    open=$(mktemp -d)
    chmod 755 "$open"
    install -m 755 "$PHASEPIPE_BIN/edm-ccm" "$open"
    ((EUID != 0)) || as_user=(setpriv --reuid=54321 --regid=54321 --clear-groups)
    for most in 1 9; do
        "${as_user[@]}" prlimit --nproc=$most "$open/edm-ccm" -j 64 <maps.tsv >$most.tsv || break
    done
    rm -r "$open"
    edm-ccm maps.tsv | cmp - 1.tsv
    cmp 1.tsv 9.tsv
}

@test "a save that fails leaves the old file whole, and one that works keeps its link and mode" {
    gen-cases --regions 1 --days 80 | covid-clean -q | covid-transform -q --window 1 |
        esn-train -q --nodes 30 --train 40 --origins all >models.tsv
    mkdir kept
    echo old >kept/library.tsv
    chmod 640 kept/library.tsv
    ln -s kept/library.tsv link.tsv
    refuses 1 "the old file is unchanged" capped -f 4 larc-embed --steps 5 --save link.tsv models.tsv
    equal "$(ls kept) $(<link.tsv)" "library.tsv old"
    larc-embed --steps 5 --save link.tsv models.tsv >/dev/null
    larc-embed --steps 5 --save - models.tsv | cmp - kept/library.tsv
    equal "$(stat -c %a kept/library.tsv)" 640
    refuses 1 "No space left" larc-embed --steps 5 --save /dev/full models.tsv
}

@test "set-up accepts what works, wherever it is, and names what does not or is too old" {
    mkdir bin module
    for program in apt-get sudo; do
        printf '%s\n' '#!/bin/sh' 'touch asked; exit 1' >bin/$program
    done
    chmod +x bin/*
    PATH=$PWD/bin:$PATH
    printf '%s\n' '#!/bin/sh' 'echo gnuplot 5.2 patchlevel 8' >bin/gnuplot
    chmod +x bin/gnuplot
    refuses 1 "gnuplot 5.2 is too old" "$ROOT/tools/packaging/packages.sh" build pipelines
    [[ ! -e asked ]]
    echo '#error broken' >module/csv.h
    CPPFLAGS=-Imodule refuses 1 "Debian packages: libcsv-dev"$'\n' "$ROOT/tools/packaging/packages.sh" build
    [[ -e asked ]]
}
