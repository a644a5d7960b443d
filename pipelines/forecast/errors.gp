# Median errors of the forecaster and its rivals, in order of rank.
eval canvas(260)
unset key
unset grid
set yrange [4.6:-0.6]
set ytics scale 0
set multiplot layout 1, 2
do for [measure in "cumulative_error nmae"] {
    set title (measure eq "nmae" ? "Error of each date (NMAE)" : "Error of the total")
    stats [*:*][*:*] ARG1 using (known(measure) ? column(measure) : 0) nooutput
    set xrange [0:STATS_max > 0 ? 1.2 * STATS_max : 1]
    plot ARG1 using (0):0:(0):(known(measure) ? column(measure) : 0):($0 - 0.35):($0 + 0.35): \
                    (strcol("method") eq "forecaster" ? 0xd55e00 : 0x9a9a9a):ytic(2) \
             with boxxyerror linecolor rgb variable, \
         "" using measure:0:(sprintf("%.3f", column(measure))) with labels left offset 0.5, 0
}
unset multiplot
