#!/usr/bin/env bash
# Usage: variants.sh SCREEN [OPTION...] < GENES
# Screens the nine genes of the repressilator by all four variants of the paper's test.
set -euo pipefail

genes=$(cat)
for variant in {project,select}/{replace,remove}; do
    "$@" --target "$(head -n 1 <<<"$genes" | cut -f 2-10 --output-delimiter ,)" --permutations 0 \
        --coordinates "${variant%/*}" --reference "${variant#*/}" <<<"$genes" |
        sed "1s/^/variant\t/; 2,\$s|^|$variant\t|"
done | awk 'NR == 1 || $1 != "variant"'
