# The histogram of angles over time, for each of the first examples, which ARG2 lists.
array coupling[3]
stats ARG2 using ($0 < 3 ? coupling[int($0) + 1] = column("coupling") : 0) nooutput
examples = STATS_records
across = examples < 3 ? examples : 3
stats ARG1 using "time":"share" nooutput
rows = STATS_records / examples

eval canvas(330)
unset key
unset grid
set xrange [0:STATS_max_x > 0 ? STATS_max_x : 1]
set yrange [-pi:pi]
set cbrange [0:STATS_max_y]
set ytics ("-π" -pi, "-π/2" -pi / 2, "0" 0, "π/2" pi / 2, "π" pi)
set xlabel "time"
set multiplot layout 1, across margins 0.07, 0.9, 0.18, 0.9 spacing 0.07
do for [e = 1:across] {
    set title sprintf("coupling %g", coupling[e]) offset 0, -0.7
    if (e < across) { unset colorbox } else { set colorbox }
    plot ARG1 every ::(e - 1) * rows::e * rows - 1 using "time":"angle":"share" with image, \
         0 with lines linecolor rgb "#ffffff" linewidth 1 dashtype 2
}
unset multiplot
