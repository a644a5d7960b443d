# The largest component as nodes are removed: of the network, and the mean of its copies in ARG2.
strategies = "fewest earliest degree adaptive betweenness onion random own"
array colour[8] = [2, 5, 1, 6, 3, 4, 7, 7]
giant_of(s) = strcol("strategy") eq word(strategies, s) ? column("giant") : NaN
stats ARG1 using (count = strcol("strategy") eq "own" || ($0 > 0 && count == 8) ? 8 : 7) nooutput

eval canvas(400)
set xrange [0:1]
set yrange [0:1.02]
set xlabel "share of the nodes removed"
set multiplot layout 1, 2
do for [panel = 1:2] {
    set title (panel == 1 ? "the network" : "its rewired copies") offset 0, -0.7
    set ylabel (panel == 1 ? "share in the largest component" : " ")
    if (panel == 1) { set key top right } else { unset key }
    last = panel == 1 ? count : 7
    table = panel == 1 ? ARG1 : ARG2
    plot for [s = 1:last] table using (1 - column("phi")):(giant_of(s)) \
        with lines linetype colour[s] linewidth (s <= 2 ? 2.5 : 1.3) dashtype 1 + s / 8 title word(strategies, s)
}
unset multiplot
