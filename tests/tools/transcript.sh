#!/usr/bin/env bash
# Usage: transcript.sh PAGE
# Runs the commands of a page's ```console blocks, in order and in an empty folder beside samples/,
# and compares what they print, notes included, with what the page shows. A command starts with "$ "
# and goes on while its lines end in | or \. One that is meant to fail must show its message.
set -euo pipefail

here=$(readlink -f "$(dirname "$0")")
page=$(readlink -f "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/user"
cd "$work/user"
ln -s "$here/../../samples" .

awk '/^```/ { inside = $0 == "```console"; next }
    !inside { next }
    /^\$ / { close(stem ".sh"); close(stem ".shown"); stem = sprintf("../%04d", NR)
             printf "" >(stem ".shown"); $0 = substr($0, 3); continued = 1 }
    continued { print >(stem ".sh"); continued = /[|\\]$/; next }
    NF { print >(stem ".shown") }' "$page"

shopt -s nullglob
for command in ../*.sh; do
    stem=${command%.sh}
    status=0
    bash -o pipefail "$command" >../real 2>&1 </dev/null || status=$?
    if ! awk -f "$here/transcript.awk" "$stem.shown" ../real ||
        { ((status != 0 && status != 141)) && ! grep -qE '^[a-z-]+: ' "$stem.shown"; }; then
        echo "$1:$((10#${stem#../})): status $status from: $(cat "$command")"
        head -n 12 ../real
        exit 1
    fi
done
