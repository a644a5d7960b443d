#!/usr/bin/env bash
# How often confusion-score says `transition`, for tables whose answer is known.

trials=$([[ $1 == full ]] && echo 36 || echo 4)
seed=0

# table EXPRESSION FEATURES: groups of 200, 400 or 800 rows, by default with 1, 3, 8 or 20 features.
# The expression gives feature k at phi. It may use `last` (that feature's row before), `at` (a place
# from 0.15 to 0.85), `rate` (3 to 8) and normal().
table() {
    awk -v OFS='\t' -v trials="$trials" -v seed="$seed" -v features="$2" '
        function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()) }
        BEGIN { srand(seed); split("1 3 8 20", widths, " ")
            printf "bin\tphi"; for (k = 1; k <= 20; k++) printf "\tx" k; print ""
            for (trial = 0; trial < trials; trial++) {
                rows = 200 * 2 ^ (trial % 3); width = features ? features : widths[1 + trial % 4]
                at = 0.15 + 0.7 * rand(); rate = 3 + 5 * rand()
                for (row = 0; row < rows; row++) {
                    phi = row / (rows - 1); line = at OFS phi
                    for (k = 1; k <= 20; k++) {
                        last = row ? value[k] : 0
                        line = line OFS (k > width ? "NA" : value[k] = '"$1"') }
                    print line } } }'
}

# says CLAIM LOW HIGH: the share of `transition` in the table on standard input.
says() {
    confusion-score -q --summary | tee verdicts |
        awk -v OFS='\t' -v claim="transition: $1" -v low="$2" -v high="$3" \
            'NR > 1 { hits += /\ttransition\t/ } END { print claim, hits, NR - 1, low, high }'
}

while IFS='|' read -r claim low high expression features; do
    seed=$((seed + 1))
    table "$expression" "$features" | says "$claim" "$low" "$high"
    [[ $claim != step* ]] || tail -n +2 verdicts >>steps
done <<'END'
linear drift|0|0.1|phi + normal() / rate ^ 2
exponential drift|0|0.1|exp(rate * (phi - 1)) + 0.03 * normal()
autocorrelated noise|0|0.1|0.95 * last + normal()
random walk|0|0.1|last + normal()
step of 2 deviations|0.9|1|2 * (phi > at) + normal()
step of 1 deviation|0|1|(phi > at) + normal()
deviation that triples, 8 features|0.9|1|(phi > at ? 3 : 1) * normal()|8
deviation that triples, 1 to 20 features|0|1|(phi > at ? 3 : 1) * normal()
square-root onset|0.9|1|(phi > at ? sqrt(phi - at) : 0) + 0.03 * normal()
deviation that grows smoothly|0|0.1|exp(rate * phi / 2) * normal()
END
# The control jumps from `at` by a half.
seed=$((seed + 1))
table '4 * (phi + (phi > at) / 2) + normal()' 0 | awk -v OFS='\t' 'NR > 1 { $2 += ($2 > $1) / 2 } 1' |
    says "linear drift, with a gap in the control" 0 0.1
seed=$((seed + 1))
table '2 * (phi > at) + normal()' 0 | awk -v OFS='\t' 'NR > 1 { $2 = exp(3 * $2) } 1' |
    says "step of 2 deviations, on a logarithmic grid" 0 1
awk -v OFS='\t' '$3 == "transition" { n++; hits += $4 <= $1 && $1 <= $5 }
    END { print "low to high holds the step", hits, n, 0, 1 }' steps

for model in lattice powerlaw; do
    gen-graph --model $model --runs $((trials / 2)) >graphs
    onion-decompose graphs | onion-sample --first 1 >core
    bond-percolate --runs 100 --bins core --steps 1000 graphs | says "core of a percolating $model" 0.9 1
done

# A chain of Ising spins has no transition, and the links of a lattice have one.
chains() {
    awk -v OFS='\t' -v seed="$1" 'BEGIN { srand(seed)
        printf "side\tphi"; for (k = 1; k <= 128; k++) printf "\tx" k; print ""
        for (side = 8; side <= 128; side *= 4) for (row = 0; row < 400; row++) {
            heat = 0.1 + row / 200; line = side OFS heat; spin = rand() < 0.5
            for (k = 1; k <= 128; k++)
                line = line OFS (k > side ? "NA" : spin = rand() < 1 / (1 + exp(2 / heat)) ? !spin : spin)
            print line } }'
}
lattices() {
    for side in 12 24 48; do
        gen-graph --model lattice --side $side >graph
        onion-decompose graph | onion-sample --random --seed "$1" --first 1 | sed "2,\$s/^1/$side/" >bins
        bond-percolate --seed "$1" --runs 10 --steps 400 --bins bins graph
    done | sed '1s/^bin/side/; /^bin/d'
}
for system in chains lattices; do
    for ((seed = 1; seed <= trials / 3; seed++)); do
        $system $((100 + seed)) >sizes.tsv
        phasepipe transition INPUT=sizes.tsv SIZES=side trend.tsv &>log
        tail -n 1 out/transition/trend.tsv
    done | awk -v OFS='\t' -v name=$system '{ count[$1]++ } END {
        print "the estimate of " name " settles", count["settles"] + 0, NR, 0, name == "chains" ? 0.1 : 1
        print "the estimate of " name " slides", count["slides"] + 0, NR, 0, name == "chains" ? 1 : 0.1 }'
done
