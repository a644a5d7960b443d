#!/usr/bin/env bash
# Fails, and says why, if a program that the pipelines need is missing or too old.

status=0
while read -r program least name; do
    found=$("$program" --version 2>/dev/null </dev/null | grep -oE '[0-9]+\.[0-9]+(\.[0-9]+)?' | head -n 1)
    if [[ -z $found ]]; then
        echo "phasepipe: the pipelines need $name $least or later, and there is no $program that runs" >&2
    elif ! printf '%s\n' "$least" "$found" | sort -C -V; then
        echo "phasepipe: $name $found is too old; the pipelines need $least or later" >&2
    else
        continue
    fi
    status=1
done <<'END'
bash 5.0 bash
make 4.3 GNU make
mlr 6.6 Miller
gnuplot 5.4 gnuplot
END
exit "$status"
