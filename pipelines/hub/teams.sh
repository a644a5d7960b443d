#!/usr/bin/env bash
# Usage: teams.sh TARGET.txt FOLDER
# Imports the teams' forecasts. A hub that has none as CSV gives an empty table.
set -euo pipefail

if [[ -d $2 && -n $(find -L "$2" -maxdepth 2 -iname '*.csv' -print -quit) ]]; then
    hub-import --target "$(<"$1")" "$2"
else
    echo "phasepipe: $2 holds no CSV files" >&2
    printf 'model\tregion\torigin\thorizon\tdate\tdays\tquantile\tcases\n'
fi
