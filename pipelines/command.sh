# For stage.sh: finds what a stage's command names, without running any part of it.
# shellcheck disable=SC2034,SC2154  # stage.sh reads the results, and fills is_stage

word_pattern="('[^']*'|\"[^\"]*\"|\\\\.|\\\$\\(pwd\\)|[^[:space:]'\"\\\\|&;<>()=])+"
# shellcheck disable=SC2016
variable_pattern='\$\{([A-Za-z_][A-Za-z_0-9]*)[^}]*\}|\$([A-Za-z_][A-Za-z_0-9]*)|\$\(pwd\)|`pwd`'

# The stage's environment, apart from the variables of these scripts.
declare -A environment=()
mapfile -d '' -t entries </proc/$$/environ
for entry in "${entries[@]}"; do
    [[ $entry != ?*=* ]] || environment[${entry%%=*}]=${entry#*=}
done
environment[PWD]=$PHASEPIPE_CALLER

# Adds text to `plain` with the values of its variables, and their names to `variables`.
expand() {
    local rest=$1 name
    while [[ $rest == *[\$\`]* && $rest =~ $variable_pattern ]]; do
        name=${BASH_REMATCH[1]}${BASH_REMATCH[2]}
        plain+=${rest%%"${BASH_REMATCH[0]}"*}${environment[${name:=PWD}]-}
        rest=${rest#*"${BASH_REMATCH[0]}"}
        [[ -z ${environment[$name]+set} ]] || variables+=("$name")
    done
    plain+=$rest
}

# Sets `plain` to a word as the shell will read it.
unquote() {
    local rest=$1 part="^('([^']*)'|\\\\(.)|\"([^\"]*)\"|([^'\"\\\\]+))"
    plain=
    [[ $1 != \~/* ]] || plain=$HOME rest=${1:1}
    [[ $rest == *[\'\"\\\$\`]* ]] || plain+=$rest rest=
    while [[ $rest && $rest =~ $part ]]; do
        plain+=${BASH_REMATCH[2]}${BASH_REMATCH[3]}
        rest=${rest:${#BASH_REMATCH[0]}}
        expand "${BASH_REMATCH[4]}${BASH_REMATCH[5]}"
    done
}

# Adds to `files` what a path of the user's leads to, or fails. A folder that is an input counts as
# its listing. What comes through a pipe cannot be known beforehand.
add_path() {
    local path=$1 link
    [[ $path == /* ]] || path=$PHASEPIPE_CALLER/$path
    if [[ $path == /dev/std* ]]; then
        return 0 # the stage's own streams
    elif [[ -f $path ]]; then
        files+=("$path")
    elif [[ -p $path ]]; then
        reads_pipe=1
    elif [[ -d $path ]]; then
        for link in .stages/inputs/*.folder; do
            [[ ! $link -ef $path ]] || files+=("${link%.folder}.listing")
        done
        return 1
    else
        return 1
    fi
}

# A word may be a file, a tool's @FILE, a program, a glob, or a list or command with files in it.
add_word() {
    local parts part
    unquote "$1"
    add_path "$plain" || add_path "${plain#@}" || if [[ $plain != */* ]] && hash -- "$plain" 2>/dev/null; then
        [[ -z ${BASH_CMDS[$plain]-} ]] || add_path "${BASH_CMDS[$plain]}" || true
    elif [[ $1 == *[*?]* && $1 != *[*?]*[\'\"] ]]; then
        mapfile -t parts < <(cd "$PHASEPIPE_CALLER" && compgen -G "$plain")
    elif [[ $plain == *[\ ,=]* ]]; then
        IFS=' ,=;' read -ra parts <<<"$plain"
    fi
    for part in "${parts[@]}"; do
        [[ $PHASEPIPE_CALLER/$part -ef ${part##*/} ]] || add_path "${part#@}" || true
    done
}

# Sets `needs`, `files`, `variables` and `reads_pipe` to what a command names, `runnable` to the
# command with paths in place of @NAME, and `shown` to the command as the report gives it.
parse() {
    local LC_ALL=C rest=$1 word gap place
    needs=() files=() variables=() reads_pipe='' runnable='' shown=''
    while [[ $rest =~ $word_pattern ]]; do
        word=${BASH_REMATCH[0]}
        gap=${rest%%"$word"*}
        rest=${rest:${#gap}+${#word}}
        runnable+=$gap shown+=$gap
        if [[ $word == @?* ]]; then
            if [[ ${is_stage[${word:1}]-} ]]; then
                needs+=("${word:1}")
                runnable+="\"\$PHASEPIPE_OUT\"/${word:1}" shown+=${word:1}
                continue
            fi
            for place in {"$PHASEPIPE_FOLDER","$PHASEPIPE_SHARE"{,/..}}/"${word:1}"; do
                [[ -f $place ]] || continue
                files+=("$place")
                runnable+=${place@Q} shown+=${word:1}
                continue 2
            done
        fi
        add_word "$word"
        runnable+=$word
        [[ $word == \'* && $word =~ ^\'([-+:,./_[:alnum:]]+)\'$ ]] && shown+=${BASH_REMATCH[1]} || shown+=$word
    done
    runnable+=$rest shown+=$rest
}
