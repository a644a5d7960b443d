# Boxes of held-out skill for each way of selecting, by noise and size of the library.
methods = "exhaustive random/100 random/20 greedy"
stats ARG1 using "noise":"library" nooutput
array noises[2] = [STATS_min_x, STATS_max_x]
array libraries[2] = [STATS_min_y, STATS_max_y]
eval canvas(480)
unset key
set xrange [0.4:4.6]
set xtics scale 0 font ",11" ()
do for [m = 1:4] { set xtics add (word(methods, m) m) }
set ylabel "held-out rho"
set style boxplot outliers pointtype 7
set style fill solid 0.35 border
set pointsize 0.3
set multiplot layout 2, 2 title "Figure 5: forecasts from the selected embeddings"
do for [n = 1:2] { do for [l = 1:2] {
    set title sprintf("noise %g, library of %d", noises[n], libraries[l]) offset 0, -0.7
    spacing = l == 1 ? 0.2 : 0.1
    set ytics spacing
    plot for [m = 1:4] ARG1 using (m):(column("noise") == noises[n] && column("library") == libraries[l] \
        && strcol("method") eq word(methods, m) ? column("rho") : NaN):(0.5) with boxplot linetype m linewidth 1
} }
unset multiplot
