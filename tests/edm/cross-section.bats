#!/usr/bin/env bats
# The model systems, the screen and the selection of variables.

load ../helpers

at() {
    where time "$1" | column "$2"
}

@test "the models reach their reference states" {
    gen-dynamics --model repressilator --burn-in 0 --rows 2 >rings.tsv
    near "$(at 10 a_D <rings.tsv)" 1.9479418504 1e-9
    near "$(at 10 b_D <rings.tsv)" 10.7690387379 1e-9
    near "$(at 10 c_D <rings.tsv)" 4.1341065462 1e-9
    gen-dynamics --model huisman --burn-in 0 --rows 1001 >species.tsv
    near "$(at 100 N2 <species.tsv)" 37.7920966722 1e-8
    near "$(at 100 N3 <species.tsv)" 24.2224950228 1e-8
    near "$(at 100 R1 <species.tsv)" 3.798091417 1e-8
    for name in N1 N2 N3 N4 N5; do
        between "$(column "$name" species.tsv | tail -n 200 | sort -g | tail -n 1)" 1 100
    done
}

@test "Lorenz, Mackey-Glass and the maps obey their equations" {
    between "$(gen-dynamics --every 0.001 --rows 200 | awk 'NR > 1 { x[NR] = $2; y[NR] = $3; z[NR] = $4 }
        END { for (i = 3; i < NR; i++) s += ((z[i + 1] - z[i - 1]) / 0.002 - x[i] * y[i] + 8 / 3 * z[i]) ^ 2;
            print sqrt(s / NR) }')" 0 0.01
    between "$(gen-dynamics --model mackey-glass --every 0.1 | awk 'NR > 1 { x[NR] = $2 }
        END { for (i = 200; i < NR; i++)
            s += ((x[i + 1] - x[i - 1]) / 0.2 - 0.2 * x[i - 170] / (1 + x[i - 170] ^ 10) + 0.1 * x[i]) ^ 2;
            print sqrt(s / NR) }')" 0 2e-5
    between "$(gen-dynamics --model logistic |
        awk 'NR > 2 { s += ($3 - y * (3.5 - 3.5 * y - 0.1 * x)) ^ 2 } { x = $2; y = $3 } END { print s }')" 0 1e-20
    refuses 2 "logistic takes multiples of 1" gen-dynamics --model logistic --every 0.5
}

@test "snapshots lose their order, and fragments keep theirs" {
    between "$(gen-dynamics --snapshots --rows 300 |
        edm-simplex --time none --target x -E 2 --summary | column rho)" -0.25 0.25
    gen-dynamics --fragments 3 --rows 600 --spurious 1 >short.tsv
    equal "$(head -n 5 short.tsv | cells replicate)" "1 1 1 2"
    equal "$(edm-simplex --target x -E 2 --summary short.tsv | column n)" 200
    between "$(edm-simplex --target spurious_1 -E 2 --summary short.tsv | column rho)" 0.98 1
    same_on_threads gen-dynamics --rows 50 --spurious 7 --noise 0.1 --runs 3
    same_in_shards gen-dynamics --rows 50 --snapshots --runs 4
}

@test "all four variants of the screen find the target's ring" {
    gen-dynamics --model repressilator --rows 200 --snapshots --spurious 9 >rings.tsv
    for variant in {project,select}' --reference '{replace,remove}; do
        # shellcheck disable=SC2086
        edm-screen --target b_R1 --projections 30 --permutations 99 --coordinates $variant rings.tsv >screen.tsv
        for candidate in a_R1 c_R1; do
            between "$(where candidate "$candidate" screen.tsv | column delta_nrmse)" -1 -0.02
            between "$(where candidate "$candidate" screen.tsv | column p)" 0 0.05
        done
    done
}

@test "the screen sees a product that no correlation shows, and a driver of the next row" {
    awk -v OFS='\t' 'BEGIN { srand(1); print "y", "later", "a", "b", "c"
        for (i = 0; i < 200; i++) { a = rand() - 0.5; b = rand() - 0.5;
            print a * b, c + 0.1 * rand(), a, b, c = rand() } }' >table.tsv
    edm-screen --target y --columns a,b,c -E 3 --permutations 99 table.tsv >product.tsv
    equal "$(cells p product.tsv | cut -d ' ' -f 1,2)" "0.01 0.01"
    edm-screen --target later --horizon 1 -E 3 --permutations 99 table.tsv | where candidate c >driver.tsv
    equal "$(column p driver.tsv)" 0.01
    between "$(column delta_nrmse driver.tsv)" -2 -0.1
}

@test "the screen takes the permutations that a lone link among many candidates needs" {
    awk -v OFS='\t' 'BEGIN { srand(1); printf "y\tnear"; for (k = 1; k < 80; k++) printf "\tc%d", k; print ""
        for (i = 0; i < 60; i++) {
            printf "%g\t%g", y = rand(), y + 0.1 * rand()
            for (k = 1; k < 80; k++) printf "\t%g", rand(); print "" } }' |
        edm-screen --target y --projections 1 -E 2 >screen.tsv
    between "$(where candidate near screen.tsv | column q)" 0 0.05
}

@test "a subject's own visits do not estimate each other" {
    awk -v OFS='\t' 'BEGIN { srand(1); print "patient_id", "y", "a", "b"
        for (i = 0; i < 160; i++) {
            if (i % 4 == 0) { y = rand(); a = rand(); b = rand() }
            print int(i / 4), y + rand() / 99, a + rand() / 99, b + rand() / 99 } }' >visits.tsv
    select=(edm-select -q --target y --horizon 0 --method greedy visits.tsv)
    between "$("${select[@]}" | where step 2 | column rho)" -0.6 0.5
    between "$("${select[@]}" --replicate none | where step 2 | column rho)" 0.95 1
}

# Turns a table without quotes round, under this name for its first column.
genes_in_rows() {
    awk -v corner="$1" -v stem="$2" '{ for (i = 2; i <= NF; i++) line[i] = line[i] (NR > 1 ? "," : "") $i }
        END { printf "%s", corner; for (j = 1; j < NR; j++) printf ",%s%d", stem, j
            print ""; for (i = 2; i <= NF; i++) print line[i] }'
}

@test "a table with genes in rows is turned round, and never screened as it lies" {
    gen-dynamics --model repressilator --rows 60 --snapshots >cells.tsv
    for names in 'gene c' 'Gene.Symbol c' ',cell_' ',AAACCTGAGAAG-'; do
        genes_in_rows "${names%[ ,]*}" "${names#*[ ,]}" <cells.tsv >genes.csv
        expression-import --check genes.csv
        refuses 1 "expression-import" edm-screen genes.csv
        expression-import -q genes.csv | cut -f 2- | cmp - <(cut -f 2- cells.tsv)
    done
    genes_in_rows '' well <cells.tsv >unsure.csv
    run -1 expression-import --check unsure.csv
    refuses 1 "may have genes in rows" edm-screen unsure.csv
    expression-import --check --target b_R1 unsure.csv
    run -1 expression-import --check --target well7 unsure.csv
    run -1 expression-import --check cells.tsv
    tsv 'gene a b c' 'flat 5 5 6' 'wild 0 9 90' 'mild 1 NA 9' >three.tsv
    equal "$(expression-import -q --top 2 three.tsv | xargs)" "cell_id wild mild a 0 1 b 9 NA c 90 9"
    equal "$(expression-import -q --top 2 --target flat three.tsv | head -n 1 | xargs)" "cell_id flat wild"
    refuses 1 "a name of its own" expression-import <(tsv 'gene a b' 'x 1 2' 'x 3 4')
    refuses 1 "row of totals" expression-import <(tsv 'gene a b' 'x 1 2' 'y 3 4' 'Total 4 6')
    refuses 1 "names first" expression-import <(tsv 'a b gene' '1 2 x' '3 4 y')
    tsv 'Geneid Chr Start End Strand Length a b' '17 1 100 900 + 801 1 2' '23 2 50 70 - 21 3 4' >counted.tsv
    equal "$(expression-import -q counted.tsv | xargs)" "cell_id 17 23 a 1 3 b 2 4"
}

@test "every method selects the true drivers, and scores them on rows that it never saw" {
    awk -v OFS='\t' 'BEGIN { srand(1); print "x", "a", "b", "c", "d", "e", "after"
        for (i = 0; i < 300; i++)
            print x = rand(), rand(), b = rand(), rand(), d = rand(), rand(), x + 2 * d + sin(3 * b) }' >subjects.tsv
    awk -v OFS='\t' 'NR > 201 { $7 = NR % 7 } 1' subjects.tsv >spoilt.tsv
    for method in random greedy exhaustive; do
        select=(edm-select --next after -E 3 --method "$method" --projections 20 --predict 201:300)
        "${select[@]}" subjects.tsv >steps.tsv
        equal "$(cells variable steps.tsv)" "x d b"
        between "$(where step 3 steps.tsv | column rho)" 0.95 1
        "${select[@]}" spoilt.tsv >steps.tsv
        equal "$(cells variable steps.tsv)" "x d b"
        between "$(where step 3 steps.tsv | column rho)" -0.3 0.3
    done
}

@test "the selection's skill is that of simplex, and mixtures show the dimension" {
    gen-dynamics --rows 300 --every 0.1 >lorenz.tsv
    near "$(edm-select --target x lorenz.tsv | where step 3 | column rho)" \
        "$(edm-simplex --embedded --standardize --summary -q lorenz.tsv | column rho)" 1e-4
    edm-select --method dimension -E 3 --projections 9 lorenz.tsv >dimensions.tsv
    between "$(where step 1 dimensions.tsv | column rho)" -1 0.85
    between "$(where step 3 dimensions.tsv | column rho)" 0.95 1
}

@test "the screen and the selection report gaps and limits, and need no particular threads" {
    gen-dynamics --rows 40 --every 0.1 --runs 2 --spurious 2 | awk -v OFS='\t' 'NR == 9 { $4 = "NA" } 1' >runs.tsv
    for tool in 'edm-screen --permutations 19' 'edm-select --target x,y' \
        'edm-select --target x,y -E 3 --method exhaustive'; do
        read -ra command <<<"$tool --projections 5"
        same_on_threads "${command[@]}" runs.tsv
        same_in_shards "${command[@]}" runs.tsv
        [[ $("${command[@]}" runs.tsv 2>&1 >/dev/null) == *"left out 1 of 80 rows"*"'y'"* ]]
        refuses 1 "the library is too small" "${command[@]}" <(head -n 4 runs.tsv)
    done
    gen-dynamics --rows 600 --every 0.1 --noise 0.1 --spurious 7 >long.tsv
    same_on_threads edm-screen --target x --columns y,spurious_1 --projections 2 --permutations 19 long.tsv
    same_on_threads edm-select --method exhaustive -E 4 --library 1:100 long.tsv
    refuses 2 "above the limit" edm-select --method exhaustive -E 12 <(gen-dynamics --rows 30 --spurious 60)
}

# bats test_tags=slow
@test "cross-section: finds the ring and draws the paper's figures, but not for the user's table" {
    gen-dynamics --model repressilator --rows 200 --snapshots --spurious 9 | cmp - "$ROOT/samples/gene-snapshots.tsv"
    phasepipe cross-section
    equal "$(column variable out/cross-section/selection.tsv | head -n 2 | sort | xargs)" "a_R1 c_R1"
    equal "$(grep -c '<svg' out/cross-section/report.html)" 5
    phasepipe cross-section OUT=parts SHARDS=3 methods.tsv
    cmp parts/methods.tsv out/cross-section/methods.tsv
    gen-dynamics --rows 60 --fragments 2 | sed "1s|x|<script>\`touch ran\`|" >odd.tsv
    phasepipe cross-section INPUT=odd.tsv HORIZON=1
    equal "$(grep -c '<svg' out/cross-section/report.html)" 1
    run -1 grep '<script>' out/cross-section/report.html
    [[ ! -e ran ]]
}

# bats test_tags=slow
@test "cross-section: draws the network of an expression table, and says when there is nothing to find" {
    gen-dynamics --model repressilator --rows 100 --snapshots | cut -f 1,5-7 | genes_in_rows gene c >genes.csv
    phasepipe cross-section INPUT=genes.csv
    grep -q '^In 100 complete samples of 3 variables, 3 of 3 pairs are associated' out/cross-section/finding.txt
    equal "$(where kind link out/cross-section/network.tsv | wc -l)" 4
    phasepipe cross-section INPUT=genes.csv TARGET=b_R1
    grep -q '2 of 2 candidates are associated with b_R1' out/cross-section/finding.txt
    gen-dynamics --model mackey-glass --rows 100 --snapshots --spurious 2 >unrelated.tsv
    phasepipe cross-section INPUT=unrelated.tsv TARGET=x
    grep -q '^In 100 complete samples, none of 2 candidates' out/cross-section/finding.txt
    phasepipe cross-section INPUT=<(head -n 10 unrelated.tsv)
    grep -q '^The 9 complete samples of 3 variables are too few' out/cross-section/finding.txt
}
