#!/usr/bin/env bash
# Usage: families.sh gen-graph OPTION...
# Writes graphs of the five families as one edge list. Each of them allows an R0 of 2.3.
set -euo pipefail

{
    "$@" --model poisson --degree 4..12
    "$@" --model powerlaw --exponent 2.1..2.8
    "$@" --model polylog --exponent 1.5..2.2 --cutoff 10..50
    "$@" --model watts-strogatz --degree 6..12 --rewire 0.05..0.5
    "$@" --model barabasi-albert --links 2..5
} | sed '1!{/^graph/d}'
