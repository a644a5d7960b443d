# A small network per rule, with its giant in the colour ARG2.
array rule[4]; array last[4]
stats ARG1 using (p = int(column("panel")), rule[p] = strcol("rule"), last[p] = int($0)) nooutput
colour(level) = level == 2 ? int(ARG2) : level == 1 ? 0x0072b2 : 0xc8c8c8
shown(kind, level) = strcol("kind") eq kind && column("level") == level

eval canvas(285)
unset key
unset tics
unset border
unset grid
set size ratio -1
set xrange [-1.08:1.08]
set yrange [-1.4:1.08]
set margins 0.5, 0.5, 0, 2
set multiplot layout 1, 4
do for [p = 1:4] {
    set title rule[p] offset 0, -0.7
    first = p > 1 ? last[p - 1] + 1 : 0
    plot for [level = 0:2] ARG1 every ::first::last[p] \
             using "x":(shown("link", level) ? column("y") : NaN):"dx":"dy" \
             with vectors nohead linecolor rgb colour(level) linewidth (level == 0 ? 0.4 : 0.7), \
         for [level = 0:2] "" every ::first::last[p] using "x":(shown("node", level) ? column("y") : NaN) \
             with points pointtype 7 pointsize (level == 2 ? 0.6 : 0.42) linecolor rgb colour(level)
}
unset multiplot
