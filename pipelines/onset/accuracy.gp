# The accuracy of each sample (ARG2 to ARG4) against the end of the window, on the axis of ARG1.
eval canvas(320)
times = ARG1
load ARG5
set key above horizontal
set rmargin 6
set xlabel "last time used"
set ylabel "accuracy"
set yrange [0.4:1.02]
accuracy(x) = column("majority") < 1 ? column("accuracy") : NaN
plot ARG2 using (when("bin")):(accuracy(0)) with linespoints title "innermost", \
     ARG3 using (when("bin")):(accuracy(0)) with linespoints title "periphery", \
     ARG4 using (when("bin")):(accuracy(0)) with linespoints title "random", \
     ARG2 using (when("bin")):"majority" with lines linecolor rgb grey title "always the commoner label"
