# Accuracy per bin with the clustering (ARG1) and on the raw rows (ARG2), beside random nodes (ARG3).
eval canvas(320)
stats ARG3 using "accuracy" nooutput name "chance"
stats ARG1 using "bin" nooutput
set xrange [0:STATS_max + 1]
set yrange [*:1]
set key above horizontal
set xlabel "bin, from the innermost outward"
set ylabel "accuracy"
plot "+" using 1:(chance_min):(chance_max) with filledcurves linecolor rgb "#e3e3e3" title "range of random samples", \
     ARG1 using "bin":"accuracy" with linespoints linetype 1 title "clustering", \
     ARG2 using "bin":"accuracy" with linespoints linetype 2 linewidth 1 title "k-means on the raw rows"
