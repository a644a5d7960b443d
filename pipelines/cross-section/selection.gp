# Skill as variables join the embedding, and that of as many random mixtures.
stats ARG1 using "step" nooutput
eval canvas(300)
set xrange [0.6:STATS_max + 0.4]
set yrange [*<0:1.05]
set ylabel "rho"
set xlabel "variable added"
set key above horizontal
plot ARG1 using "step":"rho":xtic(short(strcol("variable"), 17)) \
         with linespoints linetype 2 pointsize 0.7 title "selected", \
     "" using "step":"rho_of_mixtures" with linespoints linecolor rgb grey linewidth 2 pointtype 7 title "mixtures alone"
