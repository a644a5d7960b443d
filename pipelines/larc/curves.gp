# A panel per region: the data, and the forecasts of four methods.
array region[4]; array top[4] = [0, 0, 0, 0]
stats ARG1 using (p = int(column("panel")), region[p] = strcol("region"), \
    strcol("kind") eq "data" && known("cases") && column("cases") >= top[p] ? top[p] = column("cases") + 1 : 0, p) nooutput
panels = int(STATS_max)
eval canvas(panels * 260 + 10)
eval dates_on_x
set xtics 14 * 86400
unset mxtics
set format y "%.0f"
set lmargin 9
set rmargin 5
set autoscale xfix
set key horizontal
cell(kind) = column("panel") == p && strcol("kind") eq kind ? column("cases") : NaN
set multiplot layout panels, 1
do for [p = 1:panels] {
    if (top[p] == 0) { set multiplot next; continue }
    set title region[p] offset 0, -0.7
    set yrange [0:1.4 * top[p]]
    plot ARG1 using (date("date")):(cell("data")) with lines linecolor rgb grey linewidth 3 title "reported", \
         "" using (date("date")):(cell("line")) with lines linetype 5 linewidth 1.3 title "line", \
         "" using (date("date")):(cell("mean")) with lines linetype 3 linewidth 1.3 title "mean", \
         "" using (date("date")):(cell("reservoir")) with lines linetype 1 linewidth 1.3 title "21-day reservoir", \
         "" using (date("date")):(cell("larc")) with lines linetype 2 title "LARC"
}
unset multiplot
