#!/usr/bin/env bats
# bats file_tags=unit

load ../helpers

@test "the C unit and property tests pass" {
    for source in "$ROOT"/tests/*/*.c; do
        name=${source#"$ROOT"/tests/}
        [[ $name != bench/* && $name != fuzz/* ]] || continue
        echo "$name"
        ASAN_OPTIONS=exitcode=99 "$PHASEPIPE_BIN/../unit/${name%.c}"
    done
}

@test "the fuzzers' saved inputs pass" {
    for inputs in "$ROOT"/tests/fuzz/inputs/*; do
        "$PHASEPIPE_BIN/../replay/${inputs##*/}" "$inputs"/*
    done
}
