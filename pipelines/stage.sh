#!/usr/bin/env bash
# For rules.mk, in the output folder:
#   stage.sh plan NAME COMMAND ...          what each stage needs, and its key
#   stage.sh run NAME COMMAND KEY NEED ...  makes one stage's file
#
# A key is a checksum of the command and of every program, script and file that it names. Keys and
# unfinished files are kept in .stages/.
set -euo pipefail

declare -A is_stage=() place_of=() paths=()
word_pattern="('[^']*'|\"[^\"]*\"|\\\\.|[^[:space:]'\"\\\\|&;<>()=])+"

# Sets `plain` to a word without its quotes.
unquote() {
    local rest=$1 piece="^('([^']*)'|\"([^\"]*)\"|\\\\(.)|([^'\"\\\\]+))"
    plain=
    [[ $1 == *[\'\"\\]* ]] || plain=$1 rest=
    while [[ $rest ]] && [[ $rest =~ $piece ]]; do
        plain+=${BASH_REMATCH[2]}${BASH_REMATCH[3]}${BASH_REMATCH[4]}${BASH_REMATCH[5]}
        rest=${rest:${#BASH_REMATCH[0]}}
    done
    [[ $1 != \~/* ]] || plain=$HOME${plain:1}
}

# Sets `path` to the file that a word names, or to nothing. @NAME is looked for in the pipeline's
# folder, then among the shared files.
locate() {
    local places=() place
    unquote "$1"
    if [[ $1 == @* ]]; then
        places=("$PHASEPIPE_FOLDER/${1:1}" "$PHASEPIPE_SHARE/${1:1}" "$PHASEPIPE_SHARE/../${1:1}")
    elif [[ $plain == /* ]]; then
        places=("$plain")
    else
        places=("$PHASEPIPE_CALLER/$plain")
        [[ $plain == */* ]] || ! hash -- "$plain" 2>/dev/null || places+=("${BASH_CMDS[$plain]-}")
    fi
    for place in "${places[@]}"; do
        if [[ -f $place ]]; then
            path=$place
            return
        fi
    done
    path=
    [[ $1 == @* || ! -p ${places[0]} ]] || path=/dev/null # a pipe: its content cannot be known
}

# Sets `needs` and `files` to what a command names, `runnable` to the command with paths in place of
# @NAME, and `shown` to the command as the report gives it.
parse() {
    local LC_ALL=C rest=$1 word gap
    needs=() files=() runnable='' shown=''
    while [[ $rest =~ $word_pattern ]]; do
        word=${BASH_REMATCH[0]}
        gap=${rest%%"$word"*}
        rest=${rest:${#gap}+${#word}}
        if [[ $word == \'* && $word =~ ^\'([-+:,./_[:alnum:]]+)\'$ ]]; then
            shown+=$gap${BASH_REMATCH[1]}
        else
            shown+=$gap${word#@}
        fi
        if [[ $word == @?* && -v is_stage[${word:1}] ]]; then
            needs+=("${word:1}")
            word="\"\$PHASEPIPE_OUT\"/${word:1}"
        else
            [[ ${paths["$word"]+known} ]] || { locate "$word" && paths["$word"]=$path; }
            path=${paths["$word"]}
            [[ -z $path ]] || files+=("$path")
            [[ -z $path || $word != @* ]] || printf -v word %q "$path"
        fi
        runnable+=$gap$word
    done
    runnable+=$rest shown+=$rest
}

# Starting a program costs more than its work here, so all files are summed at once, and all keys.
plan() {
    local arguments=("$@") names=() texts=() needed=() named=() every=() sums keys i file stored
    for ((i = 0; i < $#; i += 2)); do
        names+=("${arguments[i]}") texts+=("${arguments[i + 1]}")
        is_stage[${arguments[i]}]=1
    done
    for i in "${!names[@]}"; do
        parse "${texts[i]}"
        [[ ${names[i]} != report.html ]] || mapfile -t needs < <(sed -n 's/^@//p' "$PHASEPIPE_FOLDER/page.html")
        needed[i]=${needs[*]/#/${names[i]}:}
        for file in "${files[@]}"; do
            [[ ${place_of["$file"]-} ]] || { place_of["$file"]=${#every[@]} && every+=("$file"); }
            [[ $file != /dev/null ]] || texts[i]+=$EPOCHREALTIME
            named[i]+=" ${place_of["$file"]}"
        done
    done
    sums=$(cksum -- "${every[@]}" | sed -n 's/^\([0-9]* [0-9]*\) \/.*/\1/p')
    mapfile -t sums <<<"$sums"
    for i in "${!names[@]}"; do
        for file in ${named[i]-}; do
            texts[i]+=" ${sums[file]}"
        done
    done
    keys=$(printf 'x%s\n' "${texts[@]}" | MLRRC=__none__ mlr --nidx --ifs $'\1' put -q 'print md5(joinv($*, " "))')
    mapfile -t keys <<<"$keys"
    for i in "${!names[@]}"; do
        stored=
        [[ ! -f .stages/${names[i]}.key ]] || read -r stored <".stages/${names[i]}.key" || true
        [[ $stored == "${keys[i]}" ]] || needed[i]+=" ${names[i]}:FORCE"
        echo "${names[i]}=${keys[i]} ${needed[i]}"
    done
}

# The file appears under its name only when it is whole, and its key only after that.
run() {
    local name=$1 command=$2 key=$3 part=.stages/$1.$$.part need file stem status=0
    for need in "${@:4}"; do
        is_stage[$need]=1
    done
    parse "$command"
    for file in "${files[@]}"; do
        if [[ $file -ef $name ]]; then
            echo "phasepipe: $file is an input, and would be overwritten; give another OUT" >&2
            exit 1
        fi
    done
    if [[ -e $name && ! -e .stages/$name.command ]]; then
        echo "phasepipe: $PHASEPIPE_OUT/$name was not made here; move it, or give another OUT" >&2
        exit 1
    fi
    mkdir -p .stages
    [[ ! -e .stages/report.html.command ]] || rm -f report.html
    rm -f "$name" ".stages/$name.key" ".stages/$name".*.part
    shown=${shown// \{shard\}/}
    printf '%s\n' "${*:4}" "$shown" >".stages/$name.command"
    printf '%s: %s\n' "$name" "$shown"
    if [[ $runnable == *'{shard}'* ]] && [[ $PHASEPIPE_SHARDS != 1 || $PHASEPIPE_RUNNER != local ]]; then
        # Parts that were made from other inputs must not be taken up.
        stem=.stages/$name.shard-$PHASEPIPE_SHARDS-$key-$(stat -c %y . "${@:4}" | tail -n +2 | cksum | tr ' ' -)
        "$PHASEPIPE_SHARE"/shards.sh "$stem" "$runnable" >"$part" || status=$?
    else
        (cd "$PHASEPIPE_CALLER" && bash -e -o pipefail -c "${runnable//\{shard\}/}") </dev/null >"$part" || status=$?
    fi
    if ((status != 0)); then
        rm -f "$part"
        exit "$status"
    fi
    mv "$part" "$name"
    echo "$key" >".stages/$name.key"
    rm -f ".stages/$name".shard-*
}

case $1 in
plan) plan "${@:2}" ;;
run) run "${@:2}" ;;
esac
