# The cluster sizes (ARG1) above the W curve (ARG2), with the estimate (ARG3).
eval canvas(560)
eval times_on_x("ARG1")
stats ARG3 using (found = known("estimate"), estimate = found ? when("estimate") : 0) nooutput
stats ARG1 using (when("time")) nooutput
set xrange [STATS_min:STATS_max]
if (found) { set arrow from estimate, graph 0 to estimate, graph 1 nohead dashtype 2 linecolor "black" linewidth 1 }
set lmargin 9
set rmargin 6
set multiplot layout 2, 1
set key above horizontal
set ylabel "share of the nodes"
set yrange [0:1]
plot ARG1 using (when("time")):"giant" with steps title "largest cluster", \
     "" using (when("time")):"second" with steps title "second-largest"
set xlabel "time"
set ylabel "accuracy"
set yrange [* < 0.99:1]
plot ARG2 using (when("cut")):"accuracy" with lines linetype 3 title "confusion scheme"
unset multiplot
