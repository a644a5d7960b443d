# Boxes of the column ARG2, by true relation and by variant of the test.
relations = "direct two-steps further reverse shared-driver none"
variants = "project/replace project/remove select/replace select/remove"
set title (ARG2 eq "delta_sd" ? "Figure 4: spread over 20 draws" : "Figure 3: change in error when the candidate joins")
set ylabel (ARG2 eq "delta_sd" ? "standard deviation of ΔNRMSE" : "median ΔNRMSE")
set xlabel "how the candidate acts on the target"
set xrange [0.4:6.6]
set xtics scale 0 ()
do for [r = 1:6] { set xtics add (word(relations, r) r) }
set style boxplot outliers pointtype 7
set style fill solid 0.35 border
set pointsize 0.25
set key at graph 1, (ARG2 eq "delta_sd" ? 1 : 0.3) top right
boxed(r, v) = strcol("relation") eq word(relations, r) && strcol("variant") eq word(variants, v) ? column(ARG2) : NaN
plot for [v = 1:4] for [r = 1:6] ARG1 using (r + 0.19 * (v - 2.5)):(boxed(r, v)):(0.15) \
    with boxplot linetype v linewidth 1 title (r == 1 ? word(variants, v) : "")
