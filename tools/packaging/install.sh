#!/usr/bin/env bash
# Usage: install.sh install|uninstall FOLDER BUILD
# The tools go to FOLDER/bin, and the pipelines, samples, manual and completions to FOLDER/share.
set -euo pipefail
umask 022

prefix=$2 build=$3
share=$prefix/share/phasepipe man=$prefix/share/man/man1
completions=$prefix/share/bash-completion/completions
mapfile -t tools < <(basename -s .c tools/*/*-*.c)

# The pages, and whatever they link to.
manual() {
    local page link
    find README.md lib pipelines samples tests tools -name '*.md' | while read -r page; do
        echo "$page"
        sed 's/](/\n&/g' "$page" | sed -n 's/^](\([^)#:]\+\)[)#].*/\1/p' | while read -r link; do
            realpath --quiet --canonicalize-existing --relative-to=. "$(dirname "$page")/$link" || true
        done
    done | sort -u
}

for name in "${tools[@]}" phasepipe; do
    rm -f "$prefix/bin/$name" "$man/$name.1" "$completions/$name"
done
rm -rf "$share"
[[ $1 == install ]] || exit 0

mkdir -p "$prefix/bin" "$man" "$completions" "$share"
for name in "${tools[@]}"; do
    install -m 755 "$build/bin/$name" "$prefix/bin"
    "$build/bin/$name" --print-man-page >"$man/$name.1"
    "$build/bin/$name" --print-completion >"$completions/$name"
done
cp -R pipelines samples LICENSE "$share"
manual | xargs -d '\n' cp -R --parents -t "$share"
chmod -R u+w,go-w,a+rX "$share"
ln -s ../share/phasepipe/pipelines/phasepipe "$prefix/bin/phasepipe"
mv "$share/pipelines/completion.bash" "$completions/phasepipe"
{
    printf '%s\n' '.TH phasepipe 1' '.SH NAME' 'phasepipe \- run an analysis, and cache its stages' \
        '.SH DESCRIPTION' .nf
    pipelines/phasepipe --help
    echo '.SH PIPELINES'
    pipelines/phasepipe list
    printf '%s\n' .fi '.SH SEE ALSO'
    printf '.BR %s (1)\n' "${tools[@]}"
} >"$man/phasepipe.1"
