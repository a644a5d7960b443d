#!/usr/bin/env bash
# Usage: run.sh FOLDER SECONDS NAME
# Fuzzes one parser, starting from tests/fuzz/inputs/NAME. An input that fails is saved in FOLDER; once
# the fault is fixed, add it to the inputs, which make test replays.
set -euo pipefail

corpus=$1/corpus/$3
mkdir -p "$corpus"
[[ $3 != models ]] || cp tests/fixtures/*.tsv "$corpus"
if ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 "$1/fuzz/$3" "$corpus" "tests/fuzz/inputs/$3" \
    -max_total_time="$2" -max_len=16384 -timeout=20 -artifact_prefix="$1/$3-" >"$1/$3.log" 2>&1; then
    echo "$3: $(tail -n 1 "$1/$3.log")"
else
    tail -n 40 "$1/$3.log"
    exit 1
fi
