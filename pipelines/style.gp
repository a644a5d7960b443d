# The look of every figure. A script may change its height with: eval canvas(600)
#
# Text from a table may go into labels, titles and tics, which gnuplot escapes, but never into eval,
# a macro, or the title of a curve.
canvas(height) = sprintf("set terminal svg size 900,%d dynamic noenhanced font 'sans-serif,13' \
    background '#ffffff'", height)
eval canvas(380)
set encoding utf8
set datafile separator "\t"
set datafile commentschars ""
set datafile columnheaders

# Okabe and Ito's colours, which stay apart for colour-blind readers.
set linetype 1 linecolor rgb "#0072b2" linewidth 2 pointtype 7
set linetype 2 linecolor rgb "#d55e00" linewidth 2 pointtype 5
set linetype 3 linecolor rgb "#009e73" linewidth 2 pointtype 9
set linetype 4 linecolor rgb "#cc79a7" linewidth 2 pointtype 13
set linetype 5 linecolor rgb "#e69f00" linewidth 2 pointtype 11
set linetype 6 linecolor rgb "#56b4e9" linewidth 2 pointtype 15
set linetype 7 linecolor rgb "#000000" linewidth 2 pointtype 6
set linetype cycle 7
set palette defined (0 "#440154", 1 "#3b528b", 2 "#21918c", 3 "#5ec962", 4 "#fde725")
grey = "#9a9a9a"

set border 3 linecolor rgb "#555555" linewidth 1
set tics nomirror out scale 0.5 textcolor rgb "#333333"
set grid ytics linecolor rgb "#e6e6e6" linewidth 1 dashtype solid
set key top left Left reverse samplen 2
set pointsize 0.5
set style fill solid noborder

known(name) = strcol(name) ne "NA" && strcol(name) ne "Inf"
# A name in at most so many letters, without its middle.
short(name, most) = strlen(name) <= most ? name : name[1:most - most / 2 - 1] . "…" . name[strlen(name) - most / 2 + 1:]

# For a column of dates: eval dates_on_x, then plot using (date("date")):...
date(name) = strptime(strlen(strcol(name)) > 10 ? "%Y-%m-%dT%H:%M:%S" : "%Y-%m-%d", strcol(name))
# For a column of either dates or numbers: eval times_on_x("ARG1"), then plot using (when("time")):...
is_date(text) = strlen(text) >= 10 && text[5:5] eq "-" && text[8:8] eq "-"
when(name) = is_date(strcol(name)) ? date(name) : column(name)
times_on_x(file) = sprintf("dated = 0; stats %s using (dated = is_date(strcol('time')), when('time')) \
    nooutput; if (dated) { eval dates_on_x; if (STATS_max - STATS_min < 4 * 86400) { eval hours_on_x } }", file)
hours_on_x = "set xtics format '%m-%d %H:%M'"
dates_on_x = "set xtics time format '%Y-%m-%d' font ',11'"
