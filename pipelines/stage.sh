#!/usr/bin/env bash
# For rules.mk, in the output folder:
#   stage.sh plan GOALS NAME COMMAND ...  what each stage needs, and whether it must run
#   stage.sh run NAME COMMAND NEED ...    makes one stage's file
#
# .stages/NAME.record says which pipeline made the file NAME, with what checksum, and from what: its key
# is the command and the checksum of all that this names. Only a file that still has its checksum is
# ever replaced or removed. Times play no part, since the clocks of a cluster differ.
set -euo pipefail
shopt -s nullglob

# shellcheck source=command.sh
source "$PHASEPIPE_SHARE/command.sh"
declare -A is_stage=() sums=() owner=() recorded_sum=() recorded_key=() on_request=()
pipeline=${PHASEPIPE_FOLDER##*/}

refuse() {
    echo "phasepipe: $1" >&2
    exit 1
}

# Fills `sums`. Starting a program costs more than its work here, so files are summed together.
checksum() {
    local lines line
    (($#)) || return 0
    mapfile -d '' -t lines < <(b2sum --zero --length=256 -- "$@" 2>/dev/null)
    for line in "${lines[@]}"; do
        sums[${line:66}]=${line::64}
    done
}

# The same for a stage's files. Programs as large as Miller take longer to sum than most stages to run,
# so the plan's sums stand for them. One that has changed since then makes the stage run again next time.
checksum_files() {
    local -A unknown=()
    local lines line
    mapfile -d '' -t lines <.stages/programs
    for line in "${lines[@]}"; do sums[${line:64}]=${line::64}; done
    for line in "${files[@]}"; do [[ ${sums[$line]-} ]] || unknown[$line]=1; done
    checksum "${!unknown[@]}"
}

read_records() {
    local name lines
    for name; do
        mapfile -t lines 2>/dev/null <".stages/$name.record" || continue
        owner[$name]=${lines[2]-} on_request[$name]=${lines[3]-}
        recorded_sum[$name]=${lines[4]-} recorded_key[$name]=${lines[5]-}
    done
}

# Sets `key` from a command, what `parse` found in it, `sums` and the records of its needs.
find_key() {
    local each
    key=${1//$'\n'/ }
    for each in "${files[@]}"; do key+=" ${sums[$each]-}"; done
    for each in "${needs[@]}"; do key+=" ${recorded_sum[$each]-}"; done
    for each in "${variables[@]}"; do key+=" $(b2sum --length=256 <<<"${environment[$each]}")"; done
    [[ -z $reads_pipe ]] || key+=" $PHASEPIPE_LAUNCHER $RANDOM"
}

exists() {
    [[ -e $1 || -L $1 ]]
}

# Version 0.1.0 kept no checksum, but wrote NAME.key just after the file.
is_ours() {
    [[ -f $1 && ${sums[$1]-} == "${recorded_sum[$1]-none}" ]] ||
        [[ -f $1 && -f .stages/$1.key && -z $(find "./$1" -cnewer ".stages/$1.key") ]]
}

refuse_foreign() {
    local why="was not made here"
    [[ -z ${owner[$1]-} ]] || why="has been changed since it was made here"
    ! exists "$1" || is_ours "$1" || refuse "$PHASEPIPE_OUT/$1 $why; move it, or give another OUT"
}

# Removes those of these files that are as we made them, and their records.
discard() {
    local name present=() doomed=()
    for name; do
        [[ ! -f $name ]] || present+=("$name")
    done
    ((${#present[@]})) || return 0
    read_records "${present[@]}"
    checksum "${present[@]}"
    for name in "${present[@]}"; do
        ! is_ours "$name" || doomed+=("$name" ".stages/$name".{record,notes,key,command})
    done
    rm -f -- "${doomed[@]}"
}

# Sets stale[NAME] for a stage and all that it needs, and lists them in `visited`. With `inherit_only`,
# a stage is stale only through its needs.
visit() {
    local name=$1 need own_needs
    [[ ${is_stage[$name]-} && -z ${stale[$name]+seen} ]] || return 0
    stale[$name]=
    eval "${parsed[$name]}"
    find_key "${commands[$name]}"
    [[ $key == "${recorded_key[$name]-}" && ${sums[$name]-} == "${recorded_sum[$name]-none}" ]] ||
        [[ $inherit_only ]] || stale[$name]=1
    own_needs=("${needs[@]}")
    for need in "${own_needs[@]}"; do
        visit "$need"
        echo "$name:|$need"
        [[ -z ${stale[$need]-} ]] || stale[$name]=1
    done
    visited+=("$name")
}

plan() {
    local -A commands=() parsed=() stale=() named=() is_input=()
    local goals recorded visited=() wanted name file inherit_only=
    read -ra goals <<<"$1"
    while (($# > 1)); do
        commands[$2]=$3 is_stage[$2]=1
        shift 2
    done
    for name in "${!commands[@]}"; do
        parse_stage "$name" "${commands[$name]}"
        parsed[$name]="needs=(${needs[*]@Q}) files=(${files[*]@Q}) variables=(${variables[*]}) reads_pipe=$reads_pipe"
        for file in "${files[@]}"; do named[$file]=1; done
        [[ ! -f $name ]] || named[$name]=1
    done
    recorded=(.stages/*.record) recorded=("${recorded[@]#.stages/}") recorded=("${recorded[@]%.record}")
    read_records "${recorded[@]}"
    checksum "${!named[@]}"
    for file in "${BASH_CMDS[@]}"; do
        [[ -z ${sums[$file]-} ]] || printf '%s\0' "${sums[$file]}$file"
    done >.stages/programs

    for name in "${goals[@]}"; do visit "$name"; done
    wanted=("${visited[@]}")
    for name in "${wanted[@]}"; do
        eval "${parsed[$name]}"
        for file in "${files[@]}"; do is_input[$file]=1; done
    done
    for name in "${wanted[@]}"; do
        ! reads "$name" || refuse "$PHASEPIPE_OUT/$name is an input, and would be overwritten; give another OUT"
        refuse_foreign "$name"
        [[ -z ${stale[$name]} ]] || echo "$name:FORCE"
    done

    # Nothing made from a replaced file may lie beside the new one. A run of the whole pipeline also clears
    # away what is out of date or no longer used, but keeps a current file that was asked for by name.
    [[ -z $PHASEPIPE_GOALS ]] || inherit_only=1
    for name in "${recorded[@]}"; do
        if [[ ${owner[$name]-} != "$pipeline" ]] || reads "$name"; then
            continue
        elif [[ $inherit_only || ${on_request[$name]} || " ${wanted[*]} " == *" $name "* ]]; then
            visit "$name" >/dev/null
            [[ ${stale[$name]-} ]] || [[ -z $inherit_only && -z ${is_stage[$name]-} ]] || continue
        fi
        echo "$name"
    done >.stages/obsolete
    for name in "${wanted[@]}"; do
        [[ ${stale[$name]} || ! -s .stages/$name.notes ]] || printf '%s\n' "$(<".stages/$name.notes")"
    done >.stages/cached-notes
}

# Whether a stage of this run reads that file of the output folder as a file of the user's.
reads() {
    local file
    [[ -e $1 ]] || return 1
    for file in "${!is_input[@]}"; do
        [[ ! $file -ef $1 ]] || return 0
    done
    return 1
}

parse_stage() {
    local line
    parse "$2"
    [[ $1 != report.html ]] || while IFS= read -r line; do
        [[ $line != @* ]] || needs+=("${line:1}")
    done <"$PHASEPIPE_FOLDER/page.html"
}

# Puts the user's names for the copies that input.sh made into the variable `text`.
name_inputs() {
    local file names
    for file in .stages/inputs/*.name; do
        mapfile -t names <"$file"
        text=${text//"${names[0]}"/"${names[1]}"}
    done
}

# Shows a stage's messages as they come, and keeps them in a file.
keep_notes() {
    local LC_ALL=C text
    while IFS= read -r text || [[ $text ]]; do
        name_inputs
        printf '%s\n' "$text" >&2
        printf '%s\n' "${text##*$'\r'}"
    done >"$1"
}

# Runs the command that `parse` has read. Its messages go to standard error, and descriptor 7 is the
# user's own, for progress. Nothing that it leaves running may hold the launcher's lock, 9.
execute() {
    if [[ $runnable == *'{shard}'* ]] && [[ $PHASEPIPE_SHARDS != 1 || $PHASEPIPE_RUNNER != local ]]; then
        # Parts that were made from other inputs must not be taken up.
        "$PHASEPIPE_SHARE"/shards.sh ".stages/$1.shard-$PHASEPIPE_SHARDS-$(b2sum --length=128 <<<"$key" | head -c 32)" \
            "$runnable" "${variables[@]}"
    else
        cd "$PHASEPIPE_CALLER" && exec bash -e -o pipefail -c "${runnable//\{shard\}/}"
    fi </dev/null 9>&-
}

# The file appears under its name only when it is whole and has its record.
run() {
    local name=$1 part=.stages/$1.part need text obsolete
    kill -0 "$PHASEPIPE_LAUNCHER" 2>/dev/null || refuse "the run was killed"
    for need in "${@:3}"; do is_stage[$need]=1; done
    parse_stage "$name" "$2"
    read_records "${needs[@]}"
    checksum_files
    find_key "$2"
    discard "$name"
    discard report.html
    refuse_foreign "$name"

    text=${shown// \{shard\}/}
    name_inputs
    printf '%s: %s\n' "$name" "$text"
    { execute "$name" 2>&1 >"$part" | keep_notes "$part.notes"; } 7>&2 || exit

    # Old results go only now, so that a run that fails at once takes few of them with it.
    if [[ -s .stages/obsolete ]]; then
        {
            flock 8 2>/dev/null || true
            mapfile -t obsolete <.stages/obsolete
            discard "${obsolete[@]}"
            : >.stages/obsolete
        } 8>>.stages/obsolete
    fi
    refuse_foreign "$name"
    checksum "$part"
    printf '%s\n' "${needs[*]}" "${text//$'\n'/ }" "$pipeline" "${PHASEPIPE_GOALS-}" "${sums[$part]}" "$key" \
        >".stages/$name.record"
    [[ -s $part.notes || -e .stages/$name.notes ]] && mv "$part.notes" ".stages/$name.notes"
    mv "$part" "$name"
    obsolete=(".stages/$name".shard-*)
    ((${#obsolete[@]} == 0)) || rm -f "${obsolete[@]}"
}

case $1 in
plan) plan "${@:2}" ;;
run) run "${@:2}" ;;
esac
