# The loss over beta and gamma, and on it the descent in ARG2.
eval canvas(480)
stats ARG1 using "beta":"gamma" nooutput
set xrange [STATS_min_x:STATS_max_x]
set yrange [STATS_min_y:STATS_max_y]
half_x = (STATS_max_x - STATS_min_x) / 115
half_y = (STATS_max_y - STATS_min_y) / 115
stats [*:*][*:*] ARG2 using "iteration" nooutput
last = STATS_max
set xlabel "beta"
set ylabel "gamma"
set cblabel "log10 of the squared error"
unset grid
set key top center outside horizontal
at(step) = column("iteration") == step ? column("gamma") : NaN
plot ARG1 using "beta":"gamma":(half_x):(half_y):(log10(column("loss") + 1e-300)) \
         with boxxyerror linecolor palette notitle, \
     ARG2 using "beta":"gamma" with lines linetype 2 linewidth 2 title "descent", \
     "" using "beta":(at(0)) with points linetype 2 pointtype 6 pointsize 1.2 title "start", \
     "" using "beta":(at(last)) with points linetype 2 pointtype 7 pointsize 1.2 title "end"
