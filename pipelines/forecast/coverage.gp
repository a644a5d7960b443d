# The share of truths inside the intervals, and the interval score beside the baseline's.
eval canvas(280)
stats ARG1 using "horizon" nooutput
set xrange [0.5:STATS_max + 0.5]
set xtics ceil(STATS_max / 10.0)
set xlabel "rows ahead"
set multiplot layout 1, 2
set title "Coverage"
set yrange [0:1]
set ytics ("0" 0, "50%%" 0.5, "90%%" 0.9)
set key bottom left
plot ARG1 using "horizon":"coverage_90" with linespoints linetype 1 title "90% interval", \
     "" using "horizon":"coverage_50" with linespoints linetype 2 title "50% interval"
set title "Interval score over the baseline's"
set yrange [0:1.2 < *]
set ytics autofreq 0.25
unset key
plot 1 linecolor rgb grey dashtype 2, ARG1 using "horizon":"relative_wis" with linespoints linetype 3
unset multiplot
