#!/usr/bin/env bash
# Usage: rank.sh BASELINE.txt TEAMS ENTRY OPTION...
# Ranks the entry among the teams, against the baseline if there is one.
set -euo pipefail

baseline=$(<"$1")
tail -n +2 "$3" | cat "$2" - | forecast-rank ${baseline:+--baseline "$baseline"} "${@:4}"
