#!/usr/bin/env bats
# The SIR equations, and the simulation on a lattice.

load ../helpers

# mean CONDITION VALUE: over the rows of standard input, where c["name"] is a cell.
mean() {
    awk -F '\t' 'NR == 1 { split($0, names); next } { for (i in names) c[names[i]] = $i }
        '"$1"' { sum += '"$2"'; count++ } END { print sum / count }'
}

@test "sir-solve gives the exact and the Euler value at time 300, and starts at 0" {
    options=(--beta 0.1 --gamma 0.05 --population 1 --initial 0.01 --until 300)
    near "$(sir-solve "${options[@]}" | where time 300 | column S)" 0.200291 5e-7
    near "$(sir-solve "${options[@]}" --method euler --step 0.1 | where time 300 | column S)" 0.2000022 5e-8
    equal "$(sir-solve --until 1 --every 0.4 | cells time)" "0 0.4 0.8 1"
    equal "$(sir-solve --until 0 | tail -n 1)" "$(tsv '1 0 0.99 0.01 0')"
    near "$(sir-solve --beta 0 --gamma 2 --until 3 | where time 3 | column I)" "0.01 * exp(-6)" 1e-15
    equal "$(sir-solve --beta 1e12 --gamma 1e-3 --until 1e15 --every 1e15 | cells I)" "0.01 0"
    same_in_shards sir-solve --beta 0.1:0.5:0.1 --gamma 0.1,0.2
    refuses 2 "counts could turn negative" sir-solve --method euler --beta 20
    refuses 2 "more than the --population" sir-solve --initial 5
}

# bats test_tags=slow
@test "on the lattice 94% of outbreaks take off, and their mean has the known peak and rates" {
    sir-lattice --side 50 --agents 1000 --infection 0.5 --recovery 0.01 --runs 400 --sweeps 600 >runs.tsv
    near "$(where time 600 runs.tsv | mean 1 'c["S"] < 900')" 0.94 0.04
    awk -f "$ROOT/pipelines/sir/mean.awk" runs.tsv runs.tsv >mean.tsv
    mlr --tsv top -n 1 -f I -a mean.tsv >peak.tsv
    near "$(column I peak.tsv)" 400 10
    # The peak is flat: it stays within 1% of its height for over 20 sweeps.
    near "$(column time peak.tsv)" 217 15
    sir-fit --method levenberg-marquardt mean.tsv >fit.tsv
    near "$(column beta fit.tsv)" 0.056 0.002
    near "$(column gamma fit.tsv)" 0.0108 0.0003
}

@test "the lattice keeps its agents, and its summary is that of its rows" {
    options=(--side 6 --agents 36 --recovery 0.05 --runs 7)
    sir-lattice "${options[@]}" >runs.tsv
    equal "$(mean 1 'c["S"] + c["I"] + c["R"] == 36' <runs.tsv)" 1
    sir-lattice "${options[@]}" --summary >summary.tsv
    equal "$(cells final_size summary.tsv)" "$(where I 0 runs.tsv | cells R)"
    equal "$(cells duration summary.tsv)" "$(where I 0 runs.tsv | cells time)"
    near "$(sir-lattice --side 1 --agents 1 --recovery 0.1 --runs 1e4 --summary | mean 1 'c["duration"]')" 10 0.4
    same_on_threads sir-lattice "${options[@]}"
    same_in_shards sir-lattice "${options[@]}"
    refuses 2 "limit of 25, one to a cell" sir-lattice --side 5
    refuses 2 "never ends" sir-lattice --recovery 0
}
