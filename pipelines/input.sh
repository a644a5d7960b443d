#!/usr/bin/env bash
# For rules.mk, in the output folder: input.sh FILE
# Prints the path under which the stages read a file of the user's. What is gzipped, or can be read only
# once, is copied to .stages/inputs/ for the length of the run. stage.sh puts FILE back into messages.
set -euo pipefail
export LC_ALL=C

file=$1
[[ $file != - ]] || file=/dev/stdin
[[ $file != -* ]] || file=./$file
[[ $file == /* ]] && path=$file || path=$PHASEPIPE_CALLER/$file

if [[ ! -e $path ]] || { [[ -f $path && ! $path =~ ^/(dev/stdin|dev/fd/|proc/self/) ]] &&
    ! { read -r -n 2 magic <"$path" && [[ $magic == $'\x1f\x8b' ]]; }; }; then
    printf '%s\n' "$file"
    exit
fi

id=$(b2sum -l 32 <<<"$file")
home=.stages/inputs/${id%% *}
mkdir -p "$home"
if [[ -d $path ]]; then
    [[ -e $home.folder ]] || {
        ln -s "$path" "$home.folder"
        find -L "$path" \( -name .git -o -samefile . \) -prune -o -type f -printf '%P %s %T@\n' \
            2>&1 | sort >"$home.listing" || true
    }
    printf '%s\n' "$file"
    exit
fi

name=${file##*/}
copy=$home/${name%.gz} # the ending may tell the format
if [[ ! -e $home.name ]]; then
    [[ $path == /dev/stdin ]] || exec <"$path"
    zcat -f >"$copy"
    printf '%s\n' "$PHASEPIPE_OUT/$copy" "$file" >"$home.name"
fi
printf '%s\n' "$PHASEPIPE_OUT/$copy"
