# Completes the launcher's pipelines and their variables.
_phasepipe() {
    local words=
    if ((COMP_CWORD == 1)) || [[ $3 == copy ]]; then
        words="$(phasepipe list | cut -d ' ' -f 1) list copy"
    elif [[ $2 != = && $3 != = ]]; then
        words=$(phasepipe "${COMP_WORDS[1]}" help 2>/dev/null | sed -n 's/^  \([A-Z_0-9]*\) *=.*/\1=/p')
        compopt -o nospace 2>/dev/null
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _phasepipe phasepipe
