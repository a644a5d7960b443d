# The replayed network in its own order and in random ones: means, in bands of one standard deviation.
stats ARG1 using (own = $0 == 0 ? (strcol("order") eq "file" ? "file" : "ancestral") : own, 0) nooutput
height_of(order, spread) = strcol("order") ne order || !known(measure."_mean") ? NaN : \
    column(measure."_mean") + (spread != 0 && known(measure."_stddev") ? spread * column(measure."_stddev") : 0)
orders = "random ".own

eval canvas(340)
set xrange [0:1]
set xlabel "share of the links"
set multiplot layout 1, 2
do for [measure in "assortativity gscc"] {
    set title measure offset 0, -0.7
    if (measure eq "gscc") { set key top left } else { unset key }
    # The first few links swing widely, and must not flatten the rest.
    low = 0; high = 0.01
    stats [*:*][*:*] ARG1 using (column("fraction") < 0.05 || !known(measure."_mean") ? 0 : \
        (y = height_of(strcol("order"), -1), low = y < low ? y : low, \
         y = height_of(strcol("order"), 1), high = y > high ? y : high)) nooutput
    set yrange [1.15 * low:1.15 * high]
    plot for [i = 1:2] ARG1 using "fraction":(height_of(word(orders, i), -1)):(height_of(word(orders, i), 1)) \
             with filledcurves linetype i fillstyle transparent solid 0.15 notitle, \
         for [i = 1:2] "" using "fraction":(height_of(word(orders, i), 0)) \
             with lines linetype i title word(orders, i)." order", \
         0 with lines linecolor rgb grey linewidth 0.5 notitle
}
unset multiplot
