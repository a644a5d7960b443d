#!/usr/bin/env bash
# Usage: plot.sh SCRIPT TABLE [ARGUMENT...]
# Draws an SVG with gnuplot in the shared style. The script sees the others as ARG1, ARG2, ...
set -euo pipefail

if [[ $(head -n 2 "$2" | wc -l) -lt 2 ]]; then
    echo '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 40">'
    echo '<text x="0" y="24" font-family="sans-serif" fill="#666">Nothing to draw.</text></svg>'
else
    LC_ALL=C.UTF-8 exec gnuplot --default-settings "$(dirname "$0")/style.gp" -c "$@"
fi
