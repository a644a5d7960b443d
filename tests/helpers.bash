# Loaded by every test file. Each test starts in an empty folder, with the tools on its PATH.
# shellcheck disable=SC2034,SC2154  # bats shares its variables with the test files

bats_require_minimum_version 1.8.0
ROOT=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/..")
FIXTURES=$ROOT/tests/fixtures
DATA=${PHASEPIPE_REFERENCE:-$ROOT/../shared}/data
FAULTS=$ROOT/tests/faults
EXPECTED=${PHASEPIPE_REFERENCE:-$ROOT/../shared}/expected
export PHASEPIPE_BIN=${PHASEPIPE_BIN:-$ROOT/build/bin}
PATH=$PHASEPIPE_BIN:$ROOT/pipelines:$PATH

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
}

need_reference() {
    [[ -d $DATA ]] || skip "no reference data in $DATA; set PHASEPIPE_REFERENCE"
}

# tsv 'a b' '1 2' writes those rows with tabs.
tsv() {
    printf '%s\n' "$@" | tr ' ' '\t'
}

# column NAME [FILE]: its cells, one a line.
column() {
    awk -F '\t' -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) field = i; next }
        field { print $field } END { if (!field) { print "no column " name >"/dev/stderr"; exit 1 } }' "${2:--}"
}

# cells NAME [FILE]: the same on one line.
cells() {
    column "$@" | paste -sd ' '
}

# where NAME VALUE [FILE]: the header and the rows with that cell.
where() {
    awk -F '\t' -v name="$1" -v value="$2" \
        'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) field = i } NR == 1 || $field "" == value' "${3:--}"
}

equal() {
    [[ $1 == "$2" ]] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" && false; }
}

# between VALUE LOW HIGH
between() {
    [[ $1 =~ ^-?[0-9.]+(e[-+]?[0-9]+)?$ ]] && awk "BEGIN { exit !($1 >= ($2) && $1 <= ($3)) }" && return
    echo "'$1' is not between $2 and $3"
    false
}

# near VALUE EXPECTED TOLERANCE
near() {
    between "$1" "$2 - ($3)" "$2 + ($3)"
}

# same_column NAME FILE OTHER_FILE TOLERANCE [OTHER_NAME]: row by row, to TOLERANCE * max(1, |other|).
same_column() {
    paste <(column "$1" "$2") <(column "${5:-$1}" "$3") | awk -F '\t' -v tolerance="$4" '
        function size(x) { return x < 0 ? -x : x }
        $1 == "" || $2 == "" || ($1 == "NA") != ($2 == "NA") ||
            size($1 - $2) > tolerance * (size($2) > 1 ? size($2) : 1) { print "row " NR ": " $0; bad = 1; exit }
        END { exit bad || NR == 0 }'
}

# refuses STATUS TEXT COMMAND...: it exits so, with TEXT in its message and nothing on standard output.
refuses() {
    run "-$1" --separate-stderr "${@:3}"
    [[ $stderr == *"$2"* ]] || { echo "the message lacks \"$2\": $stderr" && return 1; }
    equal "$output" ""
}

# same_on_threads COMMAND...: equal bytes for 1, 2 and 5 threads.
same_on_threads() {
    local threads
    "$@" -j 1 >one-thread
    for threads in 2 5; do
        "$@" -j "$threads" | cmp - one-thread
    done
}

# same_in_shards COMMAND...: three shards under one header equal the whole.
same_in_shards() {
    cmp <("$@") <("$@" --shard 1/3 && "$@" --shard 2/3 | tail -n +2 && "$@" --shard 3/3 | tail -n +2)
}

# stages_run NAME [VARIABLE=value...]: runs a pipeline and names the stages that ran, sorted.
stages_run() {
    phasepipe "$@" | sed -n 's/^\([^ ]*\.[a-z]*\): .*/\1/p' | LC_ALL=C sort | paste -sd ' '
}

# The names of all tools.
tools() {
    basename -s .c "$ROOT"/tools/*/*-*.c
}
