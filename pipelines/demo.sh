#!/usr/bin/env bash
# Runs every pipeline on its sample, and links the reports from out/index.html.
set -euo pipefail

share=$(dirname "$0")
items=
unset MAKEFLAGS MAKELEVEL MFLAGS
mkdir -p out
while read -r name purpose; do
    if ! "$share/phasepipe" "$name" >"out/$name.log" 2>&1 </dev/null; then
        cat "out/$name.log" >&2
        exit 1
    fi
    tail -n 1 "out/$name.log"
    items+="<dt><a href=\"$name/report.html\">$name</a></dt><dd>$purpose</dd>"$'\n'
done < <("$share/phasepipe" list)

cat >out/index.html <<END
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>phasepipe</title>
<style>
$(cat "$share/report.css")
dl { font-size: 1rem; }
</style>
<h1>phasepipe</h1>
<p>Each pipeline, run on its synthetic sample.</p>
<dl>
$items</dl>
</html>
END
echo "Open out/index.html"
