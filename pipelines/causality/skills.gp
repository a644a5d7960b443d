# Forecast skill against the dimension and against theta, a curve for each series.
array name[7]
do for [i = 1:7] { name[i] = "" }
stats ARG1 using (name[int(column("series"))] = short(strcol("target"), 22), column("series")):"rho" nooutput
count = int(STATS_max_x)
eval canvas(300)
unset key
set yrange [STATS_min_y - 0.03:STATS_max_y + 0.03]
set xtics 1
set multiplot layout 1, 2 margins 0.08, 0.78, 0.2, 0.9 spacing 0.08
do for [sweep in "dimension theta"] {
    set title (sweep eq "theta" ? "S-map" : "Simplex") offset 0, -0.5
    set xlabel sweep
    set ylabel (sweep eq "theta" ? "" : "rho")
    set xrange [sweep eq "theta" ? 0 : 1:sweep eq "theta" ? 9 : 10]
    if (sweep eq "theta") {
        do for [i = 1:count] { set label i name[i] at screen 0.8, 0.95 - 0.07 * i textcolor linetype i }
    }
    plot for [i = 1:count] ARG1 \
        using (column("series") == i && strcol("sweep") eq sweep ? column("value") : NaN):"rho" with linespoints linetype i
}
unset multiplot
