#!/usr/bin/env bash
# Usage: clean.sh FILE CLEANER FIT...
# Passes on a table that the fit can read, and cleans any other. The trial is a shard without groups.
set -euo pipefail

if refusal=$("${@:3}" -q --population 1e15 --shard 1/1000000 "$1" 2>&1 >/dev/null); then
    cat "$1"
elif ! "$2" "$1"; then
    echo "$refusal" >&2
    exit 1
fi
