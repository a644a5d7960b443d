#!/usr/bin/env bash
# Usage: valid_time.sh FLOW...
# How long esn-train's forecasts of chaotic flows stay valid, with no options. Each file has 6,000 rows,
# at 50 a period. reservoirs.md has the method and the figures.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Adds normal noise of a share of each column's deviation.
add_noise() {
    awk -v share="$1" -v OFS='\t' '
        function uniform() { state = (state * 16807 + 1) % 2147483647; return (state + 0.5) / 2147483647 }
        NR == FNR { for (k = 1; k <= NF; k++) { sum[k] += $k; squares[k] += $k ^ 2 }; rows = NR - 1; next }
        FNR > 1 { for (k = 1; k <= NF; k++) $k = sprintf("%.12g", $k + cos(6.2831853 * uniform()) * share * \
            sqrt(-2 * log(uniform()) * (squares[k] / rows - (sum[k] / rows) ^ 2))) }
        1' "$2" "$2"
}

# Prints the periods until the error passes 0.4, and whether the forecast reached a bound.
score() {
    sed -n "1p;$(($1 - 2998)),$(($1 + 1))p" "$work/seen" | esn-train | esn-predict --horizon 2000 2>"$work/notes" |
        awk -v end="$1" '
            NR == FNR { for (k = 1; k <= NF; k++) { truth[NR - 1, k] = $k
                            if (NR - 1 > end - 3000 && NR - 1 <= end) { sum[k] += $k; squares[k] += $k ^ 2 } }
                        next }
            FNR > 1 && !lost { error = 0
                for (k = 1; k <= NF - 4; k++)
                    error += ($(k + 4) - truth[end + $2, k]) ^ 2 / (squares[k] / 3000 - (sum[k] / 3000) ^ 2)
                lost = error / (NF - 4) > 0.16; valid += !lost }
            END { printf "%g ", valid / 50 }' "$work/truth" -
    grep -c 'held at a bound' "$work/notes" || true
}

printf 'seen\tvalid_time\tforecasts\theld\n'
for seen in all noisy first; do
    for flow; do
        cut -f "$([[ $seen == first ]] && echo 1 || echo 1-)" "$flow" >"$work/truth"
        add_noise "$([[ $seen == noisy ]] && echo 0.01 || echo 0)" "$work/truth" >"$work/seen"
        echo "$(score 3000) $(score 4000)"
    done | awk -v seen=$seen '{ logs += log(($1 + $3) / 2 + 0.02); held += $2 + $4 }
        END { printf "%s\t%.2f\t%d\t%d\n", seen, exp(logs / NR), 2 * NR, held }'
done
