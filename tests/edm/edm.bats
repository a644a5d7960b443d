#!/usr/bin/env bats
# Simplex, S-map, multiview and cross mapping.

load ../helpers

SERIES=$DATA/series

# matches NAME TOOL ARGUMENT...: every column of pyEDM's result, to 1e-9.
matches() {
    local name
    sed 's/NaN/NA/g' "$EXPECTED/edm/$1.tsv" >expected.tsv
    "${@:2}" >result.tsv
    for name in $(head -n 1 expected.tsv); do
        same_column "$name" result.tsv expected.tsv 1e-9
    done
}

ramp() {
    echo x
    seq 100
}

logistic() {
    gen-dynamics --model logistic --rows "${1:-300}" "${@:2}"
}

@test "simplex matches pyEDM" {
    need_reference
    matches simplex_block3sp_E3 edm-simplex --columns x_t -E 3 --library 1:100 --predict 101:198 "$SERIES/block_3sp.csv"
    matches simplex_block3sp_embedded edm-simplex --columns x_t,y_t,z_t --embedded --library 1:99 \
        --predict 100:198 "$SERIES/block_3sp.csv"
    matches simplex_lorenz_exclusion edm-simplex --columns V1 --target V3 -E 4 --lag 2 --horizon 3 --exclusion 10 \
        --library 1:300 --predict 1:300 "$SERIES/LorenzData1000.csv"
    matches simplex_thrips_loo edm-simplex --columns Thrips_imaginis -E 3 "$SERIES/Thrips.csv"
    matches simplex_flow_ties edm-simplex -E 2 --library 351:600 --predict 351:600 "$SERIES"/S12CD*.csv
    edm-simplex -E 1:10 --library 1:100 --predict 201:500 --summary "$SERIES/TentMap.csv" >sweep.tsv
    same_column rho sweep.tsv "$EXPECTED/edm/rho_by_E_tentmap.tsv" 1e-9
    equal "$(edm-simplex --library 1:100 --predict 201:500 --summary "$SERIES/TentMap.csv")" \
        "$(where dimension 2 sweep.tsv)"
}

@test "the S-map and multiview match pyEDM" {
    need_reference
    matches smap_block3sp_coef edm-smap --columns x_t,y_t,z_t --embedded --theta 2 --predict 1:197 \
        "$SERIES/block_3sp.csv"
    matches smap_lorenz_split edm-smap --columns V1 -E 4 --theta 3 --library 1:300 --predict 401:500 \
        --neighbors 295 "$SERIES/LorenzData1000.csv"
    matches smap_paramecium_exclusion edm-smap --time none --target didinium --embedded --theta 1.5 --exclusion 2 \
        --predict 1:70 "$SERIES/paramecium_didinium.csv"
    reference=$EXPECTED/edm/rho_by_theta_tentmapnoise.tsv
    edm-smap -E 2 --theta "$(column theta "$reference" | paste -sd ,)" \
        --library 1:300 --predict 1:299 --summary "$SERIES/TentMapNoise.csv" >sweep.tsv
    same_column rho sweep.tsv "$reference" 1e-9
    views=(edm-multiview --columns 'x_t,y_t,z_t' -E 3 --library 1:100 --predict 101:197 "$SERIES/block_3sp.csv")
    matches multiview_block3sp "${views[@]}"
    equal "$("${views[@]}" --views | where rank 1 | column view)" 'x_t(t-0),z_t(t-0),x_t(t-1)'
}

@test "cross mapping matches pyEDM, whose X:Y means that Y is the cause" {
    need_reference
    while read -r name file one other dimension; do
        edm-ccm --columns "$one,$other" -E "$dimension" --horizon -3:2 --sizes all "$SERIES/$file" >full.tsv
        same_column rho <(where cause "$other" full.tsv) "$EXPECTED/edm/$name.tsv" 1e-9 "$one:$other"
        same_column rho <(where cause "$one" full.tsv) "$EXPECTED/edm/$name.tsv" 1e-9 "$other:$one"
    done <<END
ccm_full_anchovy_sst sardine_anchovy_sst.csv anchovy np_sst 3
ccm_full_lorenz LorenzData1000.csv V1 V3 5
END
    reference=$EXPECTED/edm/ccm_by_libsize_anchovy_sst.tsv
    edm-ccm --columns anchovy,np_sst -E 3 --sizes 10:80:10 --samples 1000 "$SERIES/sardine_anchovy_sst.csv" >curves.tsv
    for pair in anchovy:np_sst np_sst:anchovy; do
        where cause "${pair#*:}" curves.tsv >curve.tsv
        equal "$(cells size curve.tsv)" "$(cells LibSize "$reference")"
        same_column rho_sd curve.tsv "$reference" 0.015 "${pair}_sd"
        while read -r ours theirs sd; do
            near "$ours" "$theirs" "4 * $sd * sqrt(2 / 1000) + 1e-9"
        done < <(paste <(column rho curve.tsv) <(column "$pair" "$reference") <(column "${pair}_sd" "$reference"))
    done
}

@test "the cases that pyEDM's users reported" {
    ramp >ramp.tsv
    edm-simplex -E 1 --horizon 0 --neighbors 5 --exclusion 10 --library 11:100 --predict 100 ramp.tsv >last.tsv
    near "$(column predicted last.tsv)" "$(awk 'BEGIN { for (j = 85; j < 90; j++)
        { w = exp((j - 100) / 11); sum += w * j; all += w } printf "%.15g", sum / all }')" 1e-12
    awk '{ print $1 "\t" (NR > 1 ? $1 : "y") }' ramp.tsv >two.tsv
    options=(-E 1 --horizon 0 --neighbors 10 --exclusion 20)
    near "$(edm-simplex "${options[@]}" --summary ramp.tsv | column rho)" 0.8993161744 1e-10
    near "$(edm-ccm "${options[@]}" --cause y --effect x --sizes 100 two.tsv | column rho)" 0.8993161744 1e-10
    logistic | cut -f 1,2 >clean.tsv
    sed '1a 0\tNA' clean.tsv >gap.tsv
    for tool in edm-simplex edm-smap; do
        equal "$("$tool" -E 2 gap.tsv | cells predicted)" "$("$tool" -E 2 clean.tsv | cells predicted)"
    done
}

@test "a negative horizon does not wrap, every range is trimmed, and mae is the mean" {
    ramp >ramp.tsv
    equal "$(edm-simplex -E 1 --horizon -2 --predict 1:4 ramp.tsv | cells row)" "1 2"
    equal "$(edm-simplex -E 1 --neighbors 1 --library 1:10,50:60 --predict 12,62 ramp.tsv | cells predicted)" "10 60"
    equal "$(edm-simplex -E 2 --neighbors 1 --library 50:60 --predict 40 ramp.tsv | cells predicted)" 52
    equal "$(edm-simplex -E 1 --neighbors 1 --library 1:10 --predict 11:13 --summary ramp.tsv | column mae)" 3
}

@test "replicates share a library, in whatever order their rows come" {
    tsv 'replicate day x' 'a 1 1' 'a 2 2' 'b 1 1.1' 'b 2 5' 'c 1 9' 'c 2 7' >stacked.tsv
    edm-simplex -E 1 --neighbors 1 stacked.tsv >result.tsv
    equal "$(cells predicted result.tsv)" "5 5 2 5 5 7"
    equal "$(cells row result.tsv)" "2 NA 4 NA 6 NA"
    equal "$(cells day result.tsv)" "2 NA 2 NA 2 NA"
    (head -n 1 stacked.tsv && tail -n +2 stacked.tsv | sort -s -k 2,2) | edm-simplex -E 1 --neighbors 1 >mixed.tsv
    equal "$(cells predicted mixed.tsv)" "5 5 2 5 5 7"
    cmp mixed.tsv result.tsv
}

@test "the S-map recovers a linear rule, shares it among copies, and sees nonlinearity" {
    awk 'BEGIN { print "x\tcopy\ty";
        for (i = 0; i < 50; i++) printf "%.17g\t%.17g\t%.17g\n", sin(i), sin(i), 3 + 2 * sin(i) }' >linear.tsv
    edm-smap --columns x,copy --target y --embedded --horizon 0 --theta 2 --predict 7 linear.tsv >fit.tsv
    near "$(column c0 fit.tsv)" 3 1e-9
    near "$(column c1 fit.tsv)" 1 1e-9
    near "$(column c2 fit.tsv)" 1 1e-9
    edm-smap --columns x,copy --target y --embedded --horizon 0 --theta 2 --neighbors 9 linear.tsv >near.tsv
    near "$(where row 7 near.tsv | column c2)" 1 1e-9
    logistic | edm-smap --columns x -E 1 --theta 0,8 --summary >skill.tsv
    between "$(where theta 0 skill.tsv | column rho)" 0 0.8
    between "$(where theta 8 skill.tsv | column rho)" 0.99 1
    equal "$(logistic | edm-smap --columns x -E 1 --predict 300 | column theta)" 9
}

@test "the S-map of rare events passes through the mean after each value, however small its weight" {
    awk 'BEGIN { print "x"; for (i = 1; i <= 200; i++) print (i % 20 == 0 || i == 101) }' >rare.tsv
    edm-smap -E 1 --theta 8 --library 1:190 --predict 195 rare.tsv >fit.tsv
    near "$(column c0 fit.tsv)" "9 / 179" 1e-12
    near "$(column c1 fit.tsv)" "1 / 10 - 9 / 179" 1e-9
}

@test "a vote of one view is its nearest neighbour" {
    logistic >maps.tsv
    same_column predicted <(edm-multiview --columns y -E 3 --combine vote maps.tsv) \
        <(edm-simplex --columns y -E 3 --neighbors 1 maps.tsv) 0
}

@test "cross mapping names the cause of coupled maps, in either order" {
    logistic 1000 | edm-ccm --surrogates 99 --summary >pairs.tsv
    between "$(where cause x pairs.tsv | column rho)" 0.8 1
    between "$(where cause x pairs.tsv | column gain)" 0.5 1
    between "$(where cause x pairs.tsv | column q)" 0 0.02
    between "$(where cause y pairs.tsv | column rho)" -0.2 0.2
    logistic 1000 | awk -v OFS='\t' '{ print $3, $2 }' | edm-ccm --surrogates 99 --summary >swapped.tsv
    equal "$(where cause x swapped.tsv)" "$(where cause x pairs.tsv)"
}

@test "units change no rho" {
    logistic 200 >maps.tsv
    sed '2,$s/$/e-9/' maps.tsv >small.tsv
    for command in 'edm-ccm --samples 5' 'edm-simplex --columns y --summary' 'edm-smap --columns y -E 2 --summary' \
        'edm-smap --columns y -E 2 --neighbors 20 --summary' 'edm-multiview -q -E 2 --standardize --summary'; do
        same_column rho <($command small.tsv) <($command maps.tsv) 1e-10
    done
}

@test "a shared season passes for a link, until the null keeps it" {
    awk 'BEGIN { srand(1); print "a\tb";
        for (i = 0; i < 240; i++) print (i % 12 < 3) * 3 + rand() "\t" (i % 12 < 5) * i % 12 + rand() }' >seasons.tsv
    pair=(edm-ccm -q --cause a --effect b -E 3 --surrogates 199 --summary seasons.tsv)
    equal "$("${pair[@]}" --null shuffle | column p)" 0.005
    between "$("${pair[@]}" --null seasonal --period 12 | column p)" 0.011 1
    between "$("${pair[@]}" | column p)" 0.011 1
    refuses 2 "need each other" "${pair[@]}" --null seasonal
}

@test "a pair's result does not depend on the other columns, their gaps, or the summary" {
    logistic 120 --spurious 2 | awk -v OFS='\t' 'NR == 30 { $4 = "NA" } 1' >four.tsv
    options=(-q -E 2 --samples 5 --surrogates 19 --null phase four.tsv)
    edm-ccm "${options[@]}" | where effect y >all.tsv
    for cause in x spurious_1; do
        equal "$(edm-ccm --cause "$cause" --effect y "${options[@]}")" "$(where cause "$cause" all.tsv)"
        equal "$(edm-ccm --summary "${options[@]}" | where effect y | where cause "$cause" | column p)" \
            "$(where cause "$cause" all.tsv | column p | tail -n 1)"
    done
    run -0 edm-ccm -E 2 --surrogates 9 --summary four.tsv
    [[ $output == *"that takes --surrogates 239"* ]]
}

@test "a summary over horizons has each pair's best, and a verdict by the lag rule" {
    logistic >maps.tsv
    edm-ccm --horizon -4:4 --surrogates auto --summary maps.tsv >pairs.tsv
    equal "$(cells verdict pairs.tsv)" "drives no"
    equal "$(where cause x pairs.tsv | column p)" 0.001
    edm-ccm --horizon -4:4 --sizes all maps.tsv >every.tsv
    for cause in x y; do
        equal "$(where cause $cause pairs.tsv | tail -n 1 | cut -f 1-6)" \
            "$(where cause $cause every.tsv | sort -g -k 6,6 | tail -n 1 | cut -f 1-6)"
    done
    run -0 edm-ccm --horizon -4:4 --surrogates auto --summary <(logistic 100 --spurious 6)
    [[ $output != *"too few"* ]]
    refuses 2 "needs --summary" edm-ccm --surrogates auto maps.tsv
}

@test "bad input gets a message that names the cause" {
    tsv 'x flat' '1 5' '3 5' '2 5' '5 5' '4 5' >short.tsv
    for tool in edm-simplex edm-smap edm-multiview edm-ccm; do
        refuses 1 "column 'flat' is constant" "$tool" --columns x,flat short.tsv
        refuses 1 "the library is too small" "$tool" -E 4 <(logistic 6)
        equal "$(tsv 'x y' | "$tool" --columns x,y -E 2 | wc -l)" 1
    done
    refuses 1 "needs two columns that vary" edm-ccm short.tsv
    refuses 2 "a library of 3 is too small for 5 neighbours" edm-ccm -E 4 --sizes 3,50 <(logistic)
    refuses 2 "is not a list of rows" edm-simplex --library 0:5 short.tsv
    refuses 1 "none of the rows to predict from" edm-simplex --predict 9:12 short.tsv
    refuses 2 "above the limit" edm-multiview -E 40 --view-size 10 <(logistic)
}

@test "threads and shards change nothing" {
    logistic 150 --runs 2 --spurious 2 --noise 0.1 >runs.tsv
    for command in 'edm-simplex --target x --horizon 1,2' 'edm-smap --target x -E 1,2 --theta 0,2' \
        'edm-multiview --target y -E 1,2' 'edm-ccm --samples 4 --surrogates 9 -E 2,3'; do
        # shellcheck disable=SC2086
        same_on_threads $command runs.tsv
        # shellcheck disable=SC2086
        same_in_shards $command runs.tsv
    done
    gen-dynamics --rows 12000 >long.tsv
    same_on_threads edm-simplex --target x -E 3 long.tsv
    same_on_threads edm-smap --target x -E 3 --theta 2 --predict 1:50 long.tsv
}

@test "each column can be forecast from its own lags, and a sweep skips what is too large" {
    logistic 14 >maps.tsv
    edm-simplex --each -E 1:10 --summary maps.tsv >each.tsv 2>notes
    grep -q 'left out 8 results; .* too small' notes
    equal "$(where target y each.tsv | cut -f 2-)" "$(edm-simplex --target y -E 1:6 --summary maps.tsv)"
}
