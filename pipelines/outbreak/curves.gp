# A panel per outbreak: the infected, and over them the forecasts.
array run[6]
stats ARG1 using (p = int(column("panel")), run[p] = strcol("run"), p) nooutput
panels = int(STATS_max)
eval canvas((panels + 2) / 3 * 220 + 20)
unset key
set yrange [0:*]
set bmargin 2.5
set lmargin 6
of(name) = column("panel") == p && known(name) ? column(name) : NaN
set multiplot layout (panels + 2) / 3, 3
do for [p = 1:panels] {
    set title "run " . run[p] . ", by day" offset 0, -0.7
    stats [*:*][*:*] ARG1 using (column("panel") == p ? column("time") : NaN) nooutput
    set xrange [0:STATS_max]
    set xtics 10 * ceil(STATS_max / 50)
    plot ARG1 using "time":(of("data")) with lines linecolor rgb grey linewidth 1.5, \
         "" using "time":(of("forecast")) with lines linetype 2
}
unset multiplot
