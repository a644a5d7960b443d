# Accuracy (ARG1) against the end of the window. ARG2 tells whether times are dates.
eval canvas(320)
eval times_on_x("ARG2")
set key above horizontal
set rmargin 6
set xlabel "last time used"
set ylabel "accuracy"
set yrange [0.4:1.02]
plot ARG1 using (when("bin")):(column("majority") < 1 ? column("accuracy") : NaN) with linespoints title "clustering", \
     "" using (when("bin")):"majority" with lines linecolor rgb grey title "always the commoner label"
