#!/usr/bin/env bash
# For stage.sh, in the output folder: shards.sh STEM COMMAND [VARIABLE...]
# Runs the command once per shard, with --shard I/N in place of {shard}, and writes the parts under
# one header. Finished parts are kept as STEM.I, so after a failure only the others run again.
set -euo pipefail

stem=$PWD/$1 count=$PHASEPIPE_SHARDS
read -ra options <<<"${PHASEPIPE_RUNNER_OPTIONS-}"

# A login on another host has another environment. The job carries what finds programs and libraries or
# changes how they read and write, and the variables that the command names. Those may be secret.
carried='PATH|LD_LIBRARY_PATH|LANG|LC_.*|TZ|MLRRC|PHASEPIPE_(OUT|CALLER)|PYTHON.*|R_LIBS.*|JULIA_.*|CONDA_PREFIX|VIRTUAL_ENV'
mapfile -t names < <(compgen -e | grep -xE "$carried")
install -m 600 /dev/null "$stem.job"
{
    echo 'unset LC_ALL'
    declare -p "${names[@]}" "${@:3}" stem count
    # shellcheck disable=SC2016  # the job expands these
    printf '%s\n' "command=${2@Q}" 'set -e' 'cd "$PHASEPIPE_CALLER"' 'unset PHASEPIPE_PROGRESS' \
        'part=$stem.$1.$HOSTNAME.$$.part' \
        'bash -e -o pipefail -c "${command//"{shard}"/"--shard $1/$count"}" </dev/null >"$part" 2>"$stem.$1.notes"' \
        'mv "$part" "$stem.$1"'
} >"$stem.job"

missing() {
    local shard
    for ((shard = 1; shard <= count; shard++)); do
        [[ -f $stem.$shard ]] || echo "$shard"
    done
}

# A shard that fails must not stop the others. What is missing afterwards tells.
case $PHASEPIPE_RUNNER in
local) missing | xargs -r -n 1 bash "$stem.job" ;;
slurm) missing | xargs -r -n 1 -P 256 srun --quiet --exact --nodes=1 --ntasks=1 --input=none \
    --job-name=phasepipe "${options[@]}" bash "$stem.job" ;;
parallel) missing | parallel --quote "${options[@]}" bash "$stem.job" ;;
esac >&7 2>&7 || true
for ((shard = 1; shard <= count; shard++)); do
    [[ ! -s $stem.$shard.notes ]] || printf '%s\n' "$(<"$stem.$shard.notes")"
done | awk '!seen[$0]++' >&2

failed=$(missing | paste -sd ' ')
if [[ -n $failed ]]; then
    echo "phasepipe: these of $count shards failed, and are all that will run again: $failed" >&2
    exit 1
fi
head -n 1 "$stem.1"
for ((shard = 1; shard <= count; shard++)); do
    tail -n +2 "$stem.$shard"
done
