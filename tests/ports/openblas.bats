#!/usr/bin/env bats
# Run by make test-ports, which unpacks the builds of OpenBLAS under OPENBLAS_BUILDS.
# bats file_tags=slow

load ../helpers

# Tools that call OpenBLAS from the relay's threads, from OpenMP's, and from the main one alone.
results() {
    esn-train -q -j "$1" --origins ::20 growth.tsv | esn-predict -q -j "$1"
    esn-train -q -j "$1" --nodes 300 --train all one-series.tsv | esn-predict -q -j "$1"
    covid-forecast -q -j "$1" --origins ::20 cases.tsv
    gru-train -q -j "$1" --steps 10 outbreaks.tsv
}

# check FOLDER: the library in it gives the same bytes on any threads, and the system's forecasts.
check() {
    gen-cases --regions 12 --days 200 | covid-clean -q | tee cases.tsv | covid-transform -q >growth.tsv
    gen-dynamics --model logistic --rows 2000 >one-series.tsv
    gen-graph -q --nodes 300 --degree 6 | sir-network -q --r0 2 --initial 5 --runs 20 >outbreaks.tsv
    esn-train -q -j 1 --origins ::20 growth.tsv | esn-predict -q >expected.tsv

    export LD_LIBRARY_PATH=$1
    ldd "$PHASEPIPE_BIN/esn-train" | grep -F "$1/libopenblas"
    results 1 >one-thread
    for threads in 2 4 4 7; do
        results "$threads" | cmp - one-thread
    done
    head -n "$(wc -l <expected.tsv)" one-thread >found.tsv
    same_column "$(head -n 1 found.tsv | awk '{ print $NF }')" found.tsv expected.tsv 1e-6

    for megabytes in 150 400 2000; do
        run --separate-stderr capped -v "${megabytes}000" esn-train -j 16 --origins ::20 growth.tsv
        # shellcheck disable=SC2154  # run sets stderr
        ((status == 0)) || [[ $megabytes != 2000 && $status == 1 && $stderr == *[mM]emory* ]]
    done
}

capped() {
    ulimit "$1" "$2"
    timeout 60 "${@:3}"
}

debian() {
    echo "$OPENBLAS_BUILDS/$(dpkg --print-architecture)"/usr/lib/*/"openblas-$1"
}

@test "Debian's pthread build" { check "$(debian pthread)"; }
@test "Debian's OpenMP build" { check "$(debian openmp)"; }
@test "Debian's serial build" { check "$(debian serial)"; }

@test "conda-forge's build" {
    [[ -d $OPENBLAS_BUILDS/conda ]] || skip "there is no micromamba, mamba or conda to fetch it"
    check "$OPENBLAS_BUILDS/conda/lib"
}
