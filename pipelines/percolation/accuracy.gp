# Accuracy per bin by layer (ARG1) and by degree (ARG2), of random nodes (ARG3), and on the raw rows (ARG4).
eval canvas(320)
stats ARG3 using "accuracy" nooutput name "chance"
stats ARG1 using "bin" nooutput
set xrange [0:STATS_max + 1]
set yrange [*:1]
set key above horizontal
set xlabel "bin, from the innermost layer or the highest degree"
set ylabel "accuracy"
plot "+" using 1:(chance_min):(chance_max) with filledcurves linecolor rgb "#e3e3e3" title "random nodes", \
     ARG1 using "bin":"accuracy" with linespoints linetype 1 title "by onion layer", \
     ARG2 using "bin":"accuracy" with linespoints linetype 3 title "by degree", \
     ARG4 using "bin":"accuracy" with lines linetype 1 linewidth 1 dashtype 2 title "by layer, raw rows"
