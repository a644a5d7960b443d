# The state matrix (ARG1), with the threshold (ARG2).
eval canvas(340)
threshold = 0
stats ARG2 using (threshold = known("threshold") ? column("threshold") : 0) nooutput
stats ARG1 using "phi" nooutput
step = STATS_max / (STATS_records - 1)
unset datafile columnheaders
unset key
unset colorbox
unset grid
set palette defined (0 "#f1f7fb", 1 "#0072b2")
set cbrange [0:1]
set xlabel "sampled nodes, from the innermost layer outward"
set ylabel "phi"
set autoscale fix
set arrow from graph 0, first threshold to graph 1, first threshold nohead front dashtype 2 linecolor "black" linewidth 1
plot ARG1 matrix skip 1 every ::1 using 1:($2 * step):3 with image
