#!/usr/bin/env bats
# Run by make test-cluster, which provides Slurm.

load ../helpers

# The clustering of the percolation pipeline, but a shard fails while the file "broken" exists.
flaky() {
    cat >step.sh <<'END'
echo "$2 ${SLURM_JOB_ID:+slurm}${PARALLEL_SEQ:+parallel}" >>ran
[ "$2" != 3/5 ] || [ ! -e broken ] || exit 1
exec tsne-kmeans --noise 0.01 "$@"
END
    touch broken
}

check_runner() {
    phasepipe percolation BINS=7 OUT=local clusters.tsv accuracy.tsv random-accuracy.tsv
    flaky
    sharded=(phasepipe percolation BINS=7 'OUT=my results' SHARDS=5 "RUNNER=$1" 'CLUSTER=sh step.sh {shard}')
    run -2 "${sharded[@]}" accuracy.tsv
    [[ $output == *"these of 5 shards failed, and are all that will run again: 3"* ]]
    [[ ! -e 'my results/clusters.tsv' ]]
    equal "$(sort ran | xargs)" "1/5 $1 2/5 $1 3/5 $1 4/5 $1 5/5 $1"
    rm broken ran
    "${sharded[@]}" accuracy.tsv
    equal "$(cat ran)" "3/5 $1"
    "${sharded[@]}" random-accuracy.tsv
    for file in clusters.tsv accuracy.tsv random-accuracy.tsv; do
        cmp "local/$file" "my results/$file"
    done
}

@test "Slurm gives the bytes of a local run, and redoes only a failed shard" {
    check_runner slurm
    equal "$(grep -c 'Name=phasepipe JobState=FAILED' "$SLURM_JOB_LOG")" 1
}

@test "GNU parallel gives the bytes of a local run, and redoes only a failed shard" {
    check_runner parallel
}
