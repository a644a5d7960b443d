#!/usr/bin/env bats
# bats file_tags=slow
# What holds for every tool, seen on the example in its help.

# shellcheck disable=SC2154,SC2030,SC2031  # bats sets $stderr, and enter_example sets $call

load ../helpers

# Runs the example in a tool's help, in a folder of its own, and records the tool's first call: its
# options in spy/options, and its input, if it reads one, in the file "input".
run_example() {
    mkdir -p "$1/spy"
    cd "$1" || return
    cat >spy/"$1" <<END
#!/usr/bin/env bash
if mkdir spy/called 2>/dev/null; then
    : >spy/call
    for word; do printf '%s\\0' "\$word" >>spy/call; done
    tee spy/stdin | ${PHASEPIPE_BIN@Q}/$1 "\$@"
else
    ${PHASEPIPE_BIN@Q}/$1 "\$@"
fi
END
    chmod +x spy/"$1"
    "$1" --help >spy/help
    sed '1,/^Example:/d' spy/help >spy/example
    PATH=$PWD/spy:$PATH bash -e -o pipefail spy/example </dev/null >spy/result
    between "$(wc -l <spy/result)" 2 1e9
    mapfile -d '' options <spy/call
    if [[ -s spy/stdin ]]; then
        mv spy/stdin input
    elif grep -q '^Usage: .*FILE' spy/help; then
        cp "${options[-1]}" input
        unset 'options[-1]'
    fi
    declare -p options >spy/options
}

setup_file() {
    for tool in $(tools); do
        echo "$tool"
        cd "$BATS_FILE_TMPDIR" || return
        run_example "$tool"
        [[ ! -e input ]] || options+=(input)
        "$tool" "${options[@]}" -j 1 >one 2>spy/notes
    done
}

# Goes to a copy of the example's folder, where "one" is the result of "${call[@]}".
enter_example() {
    echo "$1"
    cp -R "$BATS_FILE_TMPDIR/$1" "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR/$1" || return
    # shellcheck source=/dev/null
    source spy/options
    call=("$1" "${options[@]}")
    [[ ! -e input ]] || call+=(input)
}

# Whether the input is a TSV table with a time.
has_time() {
    [[ -e input ]] && head -n 1 input | grep -qE $'(^|\t)(time|date|day|week)\t'
}

@test "every tool: its example, threads, a full disk, a closed pipe, and empty or wrong input" {
    for tool in $(tools); do
        enter_example "$tool"
        call+=(--quiet)
        "${call[@]}" -j 2 | cmp - one
        if "${call[@]}" --shard 1/2 >/dev/null 2>&1; then
            same_in_shards "${call[@]}"
        else
            refuses 2 "cannot be sharded" "${call[@]}" --shard 1/2
        fi
        refuses 1 "No space left" bash -c '"$@" >/dev/full' - "${call[@]}"
        "${call[@]}" 2>messages | true
        [[ ! -s messages ]]
        [[ -e input ]] || continue

        head -n 1 input >header
        mv header input
        run --separate-stderr "${call[@]}"
        # Either a header alone, or a message.
        [[ $status.${#lines[@]} == 0.1 || ($status == 1 && $stderr == "$tool: "*) ]]
        : >input
        refuses 1 "the input is empty" "${call[@]}"
        printf 'alpha\nbeta\n' >input
        run -1 --separate-stderr "${call[@]}"
        [[ $stderr == "$tool: input:"* ]]
    done
}

@test "every tool: quoting every cell changes nothing" {
    for tool in $(tools); do
        enter_example "$tool"
        [[ -e input ]] && head -n 1 input | grep -q $'\t' || continue
        sed -i 's/\t/"\t"/g; s/.*/"&"/' input
        "${call[@]}" | cmp - one
    done
}

# Groups come out in order of first appearance, so each keeps its first row in front.
@test "every tool: shuffling the rows of a table that has a time changes nothing" {
    for tool in $(tools); do
        enter_example "$tool"
        has_time || continue
        awk -F '\t' 'NR == 1 { srand(1)
                for (i = 1; i <= NF; i++) is_key[i] = $i ~ /^(region|run|graph|replicate|source|target)$/ }
            { key = ""; for (i = 1; i <= NF; i++) key = key "\t" (is_key[i] ? $i : "")
              print (NR == 1 ? 0 : !(key in first) ? NR : 1e8 + int(rand() * 1e8)) "\t" $0; first[key] = 1 }' input |
            sort -s -n -k 1,1 | cut -f 2- >shuffled
        mv shuffled input
        "${call[@]}" | sort | cmp - <(sort one)
    done
}

@test "every tool: an absent row equals a row of NA, and neither passes in silence" {
    for tool in $(tools); do
        enter_example "$tool"
        has_time && ! head -n 1 input | grep -qwE 'origin|source|reference_date' || continue
        awk -F '\t' -v OFS='\t' '
            NR == 1 { for (i = 1; i <= NF; i++) kept[i] = $i ~ /^(region|run|graph|replicate|time|date|day|week)$/ }
            NR != 9 && NR != 12 { print >"absent"; print >"missing"; next }
            { for (i = 1; i <= NF; i++) if (!kept[i]) $i = "NA"; print >"missing" }' input
        mv missing input
        "${call[@]}" >with-missing 2>notes
        run -1 cmp -s notes spy/notes
        mv absent input
        "${call[@]}" | cmp - with-missing
    done
}

@test "every table that a tool writes is read, whole" {
    for tool in $(tools); do
        enter_example "$tool"
        first=$(head -n 1 one | cut -f 1 | cut -d , -f 1)
        equal "$(cluster-score --by none --label "$first" --cluster "$first" one | column n)" $(($(wc -l <one) - 1))
        run --separate-stderr trend-predict --method flat --time none --by none one
        [[ $status == 0 || $stderr == *"no column of numbers"* ]]
    done
}
