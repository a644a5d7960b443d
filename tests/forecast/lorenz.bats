#!/usr/bin/env bats
# A reservoir on a chaotic flow.

load ../helpers

# A Lyapunov time is 1.1, and a forecast is lost once it is off by 0.4 of the attractor's radius, 14.8.
# bats test_tags=slow
@test "with no options an echo state network follows Lorenz for several Lyapunov times" {
    for seed in 1 2 3 4 5 6 7; do
        gen-dynamics --rows 5700 --seed "$seed" >whole.tsv
        head -n 5001 whole.tsv | esn-train | esn-predict --horizon 700 >forecast.tsv
        paste <(tail -n 700 whole.tsv) <(column x forecast.tsv) <(column y forecast.tsv) <(column z forecast.tsv) |
            awk '($2 - $5) ^ 2 + ($3 - $6) ^ 2 + ($4 - $7) ^ 2 > (0.4 * 14.8) ^ 2 { lost = 1 }
                !lost { n++ } END { print n * 0.02 * 0.906 }'
    done | sort -g >horizons
    cat horizons
    between "$(sed -n 4p horizons)" 4 13
}
