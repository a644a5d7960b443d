# Each method's error by days ahead.
set logscale y
set xlabel "days ahead"
set ylabel "squared error of I / N, times 1e6"
set xtics 1
set offsets 0.2, 0.2, 0, 0
plot ARG1 using "days_ahead":"last_value" with linespoints linetype 7 linecolor rgb grey title "last value", \
     "" using "days_ahead":"SIR_fit" with linespoints linetype 3 title "SIR fit", \
     "" using "days_ahead":"GRU_without_features" with linespoints linetype 1 title "GRU without features", \
     "" using "days_ahead":"GRU" with linespoints linetype 2 title "GRU"
