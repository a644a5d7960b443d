# The cluster sizes (ARG1) above the W curves of the core (ARG2) and the controls (ARG3), with the
# estimate (ARG4).
eval canvas(560)
times = ARG1
load ARG5
stats ARG4 using (found = known("estimate"), estimate = found ? when("estimate") : 0) nooutput
stats ARG1 using (when("time")) nooutput
# A single time has its one cut a step later, and a step of dates is a day.
set xrange [STATS_min:STATS_max > STATS_min ? STATS_max : STATS_min + (dated ? 86400 : 1)]
if (found) { set arrow from estimate, graph 0 to estimate, graph 1 nohead dashtype 2 linecolor "black" linewidth 1 }
set lmargin 9
set rmargin 6
set multiplot layout 2, 1
set key above horizontal
set ylabel "share of the nodes"
set yrange [0:1]
plot ARG1 using (when("time")):"giant" with steps linetype 7 title "largest cluster", \
     "" using (when("time")):"second" with steps linetype 5 title "second-largest"
set xlabel "time"
set ylabel "accuracy"
set yrange [* < 0.99:1]
plot ARG2 using (when("cut")):"accuracy" with lines linetype 1 title "innermost", \
     for [i = 1:2] ARG3 using (when("cut")):(strcol("bin") eq word("periphery random", i) ? column("accuracy") : NaN) \
         with lines linetype i + 1 linewidth 1 title word("periphery random", i)
unset multiplot
