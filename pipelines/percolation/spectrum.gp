# The onion spectrum (ARG1), and the cluster sizes (ARG2) around the threshold (ARG3).
eval canvas(320)
threshold = 0
stats ARG3 using (threshold = known("threshold") ? column("threshold") : 0) nooutput
stats ARG1 using "layer":"core" nooutput
set multiplot layout 1, 2
unset key
set title "Onion spectrum"
set xlabel "layer"
set ylabel "share of the nodes"
set cblabel "core"
set xrange [0:STATS_max_x + 1]
set yrange [1e-9 < * :1.5]
set cbrange [0:STATS_max_y + 1]
set logscale y
set format y "%g"
plot ARG1 using "layer":"share" with lines linecolor rgb grey linewidth 1, \
     "" using "layer":"share":"core" with points pointtype 7 pointsize 0.6 palette

unset logscale y
set key right center
set title "Cluster sizes"
set xlabel "phi"
set xrange [0:threshold > 0 && threshold < 0.2 ? 5 * threshold : 1]
set yrange [0:*]
set arrow from threshold, graph 0 to threshold, graph 1 nohead dashtype 2 linecolor "black" linewidth 1
plot ARG2 using "phi":"giant" with lines title "largest", \
     "" using "phi":(10 * column("second")) with lines title "10 x second"
unset multiplot
