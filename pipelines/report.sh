#!/usr/bin/env bash
# Usage: report.sh PAGE
# Writes a self-contained report. PAGE is HTML in which a line @NAME stands for a stage's file: an
# SVG is drawn, a table is set, and a .txt becomes text. The stages' notes follow the finding,
# and their commands come last.
set -euo pipefail
export LC_ALL=C

share=$(dirname "$0")
out=$PHASEPIPE_OUT
declare -A listed=()
stages=()

escape() {
    sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g'
}

# Adds a stage to `stages`, after those that it needs. A record starts with its needs and its command.
list_stage() {
    local needs need
    [[ -z ${listed[$1]-} ]] || return 0
    { read -ra needs && read -r "listed[$1]"; } <"$out/.stages/$1.record"
    for need in "${needs[@]}"; do
        list_stage "$need"
    done
    stages+=("$1")
}

# Each note once, under the first stage that gave it. A long list is folded.
notes() {
    local name
    for name in "${stages[@]}"; do
        [[ ! -s $out/.stages/$name.notes ]] || sed "s|^|$name |" "$out/.stages/$name.notes"
    done | escape | folder=$(escape <<<" $out/") awk -v open=6 -v most=200 '
        { stage = $1; sub(/^[^ ]* /, "")
          while (at = index($0, ENVIRON["folder"])) $0 = substr($0, 1, at) substr($0, at + length(ENVIRON["folder"])) }
        !NF || seen[$0]++ || ++count > most { next }
        count == 1 { print "<div class=\"notes\"><p>Notes from the run</p><dl>" }
        count == open + 1 { print "</dl><details><summary>More notes</summary><dl>" }
        { print "<dt>" stage "</dt><dd>" $0 "</dd>" }
        END { if (count > most) print "<dt></dt><dd>" count - most " more are in .stages/*.notes.</dd>"
              if (count) print "</dl>" (count > open ? "</details>" : "") "</div>" }'
}

while read -r name; do
    list_stage "$name"
done < <(sed -n 's/^@//p' "$1")
notes=$(notes)

cat <<END
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>$(sed -n 's|<h1>\(.*\)</h1>|\1|p' "$1")</title>
<style>
$(cat "$share/report.css")
</style>
END
while IFS= read -r line; do
    case $line in
    '<h2'*) printf '%s\n' ${notes:+"$notes"} "$line" && notes= ;;
    @*.svg) sed -n '/<svg/,$p' "$out/${line:1}" |
        sed '/^<title>Gnuplot/d; /^<desc>/d; /id="gnuplot_plot/s|<title>.*</title>||' ;;
    @*.tsv) escape <"$out/${line:1}" | awk -f "$share/table.awk" ;;
    @*) escape <"$out/${line:1}" ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$1"

printf '%s\n' ${notes:+"$notes"} '<h2>How it was made</h2>'
echo '<p>Each file below lies beside this report, and is the output of its command.</p><dl>'
for name in "${stages[@]}"; do
    printf '%s %s\n' "$name" "${listed[$name]}"
done | escape | sed 's|\([^ ]*\) \(.*\)|<dt>\1</dt><dd><code>\2</code></dd>|'
echo '</dl></html>'
