# Medians and quartiles of both errors against the setting, for the methods ARG2: a row per panel.
array region[100]
stats ARG1 using (p = int(column("panel")), region[p] = strcol("region"), p) nooutput
panels = int(STATS_max)
eval canvas(panels * 250 + 20)
cell(name) = column("panel") == p && strcol("method") eq word(ARG2, m) && known(name) ? column(name) : NaN
set datafile missing NaN
set xlabel ARG3
set key top right Right noreverse
if (words(ARG2) == 1) { unset key }
set style fill transparent solid 0.15 noborder
set multiplot layout panels, 2
do for [p = 1:panels] { do for [measure in "cumulative_error nmae"] {
    # The scale is that of the medians, so that a setting that explodes cannot flatten the rest.
    low = 1e300; left = 1e300; right = -1e300
    do for [m = 1:words(ARG2)] {
        stats [*:*][*:*] ARG1 using (v = cell(measure), x = column("setting"), \
            v == v ? (low = v < low ? v : low, left = x < left ? x : left, right = x > right ? x : right) : 0, 0) nooutput
    }
    if (low == 1e300) { set multiplot next; continue }
    margin = right > left ? 0.03 * (right - left) : 0.5
    set xrange [left - margin:right + margin]
    set yrange [0:low > 0 ? 4 * low : 1]
    set title (region[p] eq "overall" ? "All regions" : region[p]) . \
        (measure eq "nmae" ? ": error of each date (NMAE)" : ": error of the total")
    plot for [m = 1:words(ARG2)] ARG1 using "setting":(cell(measure . "_low")):(cell(measure . "_high")) \
             with filledcurves linetype m notitle, \
         for [m = 1:words(ARG2)] ARG1 using "setting":(cell(measure)) \
             with linespoints linetype m title word(ARG2, m)
} }
unset multiplot
