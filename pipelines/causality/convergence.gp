# Skill against the size of the library, with a band of one standard deviation.
array title[12]
do for [i = 1:12] { title[i] = "" }
curve(dummy) = int(2 * column("panel") + column("way") - 2)
stats ARG1 using (title[curve(0)] = short(strcol("cause"), 16) . " → " . short(strcol("effect"), 16), \
    column("panel")):"size" nooutput
panels = int(STATS_max_x)
across = panels < 3 ? panels : 3
down = (panels + across - 1) / across
eval canvas(down * 260)
unset key
set xrange [0:STATS_max_y]
set xtics ceil(STATS_max_y / 3.0 / 10 ** floor(log10(STATS_max_y / 3.0))) * 10 ** floor(log10(STATS_max_y / 3.0))
set yrange [-0.25:1]
set ytics 0.25
set xlabel "library size"
set tmargin 3
set multiplot layout down, across
do for [p = 1:panels] {
    set ylabel (p % across == 1 % across ? "rho" : " ")
    set label 1 title[2 * p - 1] at graph 0, 1 offset 0, 1.9 textcolor linetype 1
    set label 2 title[2 * p] at graph 0, 1 offset 0, 0.9 textcolor linetype 2
    size(way) = curve(0) == 2 * p + way - 2 ? column("size") : NaN
    plot for [way = 1:2] ARG1 using (size(way)):(column("rho") - column("rho_sd")):(column("rho") + column("rho_sd")) \
             with filledcurves linetype way fill transparent solid 0.15, \
         for [way = 1:2] ARG1 using (size(way)):"rho" with lines linetype way
}
unset multiplot
