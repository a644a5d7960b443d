# The score by horizon, from ARG1, and the coverage of the intervals, from ARG3. ARG2 is the model to pick out.
eval canvas(320)
unset key
own(name) = strcol("model") eq ARG2 ? column(name) : NaN
other(name) = strcol("model") eq ARG2 ? NaN : column(name)
set multiplot layout 1, 2
stats ARG1 using "horizon":"relative_wis" nooutput
set title "Relative interval score"
set xlabel "weeks ahead"
set xrange [0.5:STATS_max_x + 0.5]
set xtics 1
set yrange [0:STATS_max_y > 2 ? 2 : 1.1 * STATS_max_y]
plot ARG1 using "horizon":(other("relative_wis")) with points pointtype 7 pointsize 0.6 linecolor rgb grey, \
     "" using "horizon":(own("relative_wis")) with points linetype 2 pointtype 7 pointsize 1
set title "Coverage"
set xlabel "of the 50% interval"
set ylabel "of the 95% interval"
set xrange [0:1]
set yrange [0:1.03]
set xtics 0.25
set ytics 0.25
plot "+" using (0.5):(0.95) every ::0::0 with points pointtype 1 pointsize 2 linecolor rgb "#000000", \
     ARG3 using "coverage_50":(other("coverage_95")) with points pointtype 7 pointsize 0.6 linecolor rgb grey, \
     "" using "coverage_50":(own("coverage_95")) with points linetype 2 pointtype 7 pointsize 1
unset multiplot
