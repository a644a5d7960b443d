#!/usr/bin/env bash
# Runs every pipeline on its sample, and shows the finding and the first figure of each in
# out/index.html, grouped by the line "# Family:" of its Makefile.
set -euo pipefail

share=$(dirname "$0")
declare -A cards=()
families=()
unset MAKEFLAGS MAKELEVEL MFLAGS

# card NAME PURPOSE
card() {
    local figure
    figure=$(sed -n '/^@.*\.svg$/ { s/^@//p; q }' "$share/$1/page.html")
    printf '<h3><a href="%s/report.html">%s</a></h3>\n<p>%s</p>\n' "$1" "$1" "$2"
    sed -n '/<p class="finding">/,/<\/p>/p' "out/$1/report.html"
    [[ -z $figure ]] ||
        printf '<a href="%s/report.html"><img src="%s" alt="The main figure of %s"></a>\n' "$1" "$1/$figure" "$1"
}

# A family is called by the title of its page in the manual.
title() {
    sed -n '1s/^# //p' "$share/../tools/$1/README.md" 2>/dev/null || echo "$1"
}

mkdir -p out
while read -r name purpose; do
    if ! "$share/phasepipe" "$name" >"out/$name.log" 2>&1 </dev/null; then
        cat "out/$name.log" >&2
        exit 1
    fi
    tail -n 1 "out/$name.log"
    family=$(sed -n 's/^# Family: //p' "$share/$name/Makefile")
    families+=("${family:=Others}")
    if [[ $name == "$family" ]]; then
        cards[$family]=$(card "$name" "$purpose")$'\n'${cards[$family]-}
    else
        cards[$family]+=$(card "$name" "$purpose")$'\n'
    fi
done < <("$share/phasepipe" list)

{
    cat <<END
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>phasepipe</title>
<style>
$(cat "$share/report.css")
h2 { margin-top: 3rem; border-bottom: 1px solid #555; font-size: 1.5rem; }
h3 { margin: 2rem 0 0; }
h3 + p { margin-top: 0; }
img { width: 100%; }
</style>
<h1>phasepipe</h1>
<p>What each pipeline found in its synthetic sample. Follow a name to the whole report, and run
<code>phasepipe NAME INPUT=FILE</code> to get the same for a file of your own.</p>
END
    # The largest family comes first, and in a family the pipeline that bears its name.
    printf '%s\n' "${families[@]}" | sort | uniq -c | sort -s -k 1,1nr | while read -r _ family; do
        printf '<h2>%s</h2>\n%s' "$(title "$family")" "${cards[$family]}"
    done
    echo '</html>'
} >out/index.html
echo "Open out/index.html"
