#!/usr/bin/env bash
# Usage: report.sh PAGE
# Writes a self-contained report. PAGE is HTML in which a line @NAME stands for a stage's file: an
# SVG is drawn, a table is set, and a .txt becomes text. The commands that made them follow.
set -euo pipefail
export LC_ALL=C

share=$(dirname "$0")
out=$PHASEPIPE_OUT
declare -A listed=()

escape() {
    sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g'
}

# A stage's commands, after those of the stages that it needs.
commands() {
    local needs need command
    [[ ! -v listed[$1] ]] || return 0
    listed[$1]=1
    { read -ra needs && read -r command; } <"$out/.stages/$1.command"
    for need in "${needs[@]}"; do
        commands "$need"
    done
    printf '<dt>%s</dt><dd><code>%s</code></dd>\n' "$1" "$(escape <<<"$command")"
}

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
    @*.svg) sed -n '/<svg/,$p' "$out/${line:1}" |
        sed '/^<title>Gnuplot/d; /^<desc>/d; /id="gnuplot_plot/s|<title>.*</title>||' ;;
    @*.tsv) escape <"$out/${line:1}" | awk -f "$share/table.awk" ;;
    @*) escape <"$out/${line:1}" ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$1"

echo '<h2>How it was made</h2>'
echo '<p>Each file below lies beside this report, and is the output of its command.</p><dl>'
while read -r name; do
    commands "$name"
done < <(sed -n 's/^@//p' "$1")
echo '</dl></html>'
