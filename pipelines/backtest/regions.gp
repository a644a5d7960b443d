# Each region's median error under the reservoir, against that under the line.
eval canvas(420)
unset key
set xlabel "line through 10 points"
set ylabel "reservoir, local window of 6"
set size square
cell(name) = strcol("region") ne "overall" && known(name) ? column(name) : NaN
set multiplot layout 1, 2
do for [measure in "cumulative_error nmae"] {
    set title (measure eq "nmae" ? "Error of each date (NMAE)" : "Error of the total")
    top = 0.01
    stats [*:*][*:*] ARG1 using (a = cell(measure), b = cell(measure . "_of_the_line"), \
        top = a > top ? a : top, top = b > top ? b : top) nooutput
    top = top > 2 ? 2 : 1.1 * top
    set xrange [0:top]
    set yrange [0:top]
    plot x linecolor rgb grey linewidth 1, \
         ARG1 using (cell(measure . "_of_the_line")):(cell(measure)) with points linetype 1 pointsize 0.7
}
unset multiplot
