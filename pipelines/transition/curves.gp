# The W curve of each group (ARG1), beside the estimates with their intervals (ARG2).
most = 12
array names[most]
stats ARG2 using ($0 < most ? names[$0 + 1] = strcol("group") : "", 0) nooutput
count = STATS_records < most ? STATS_records : most
stats ARG1 using (dated = is_date(strcol("cut")), when("cut")) nooutput
set xrange [STATS_min:STATS_max > STATS_min ? STATS_max : STATS_min + 1]
if (dated) { eval dates_on_x; set xtics rotate by 30 right }
unset key
set xlabel "control"
set multiplot layout 1, 2
set title "Accuracy at each cut"
set yrange [* < 0.99:1]
plot for [i = 1:count] ARG1 using (when("cut")):(strcol("group") eq names[i] ? column("accuracy") : NaN) \
    with lines linetype i

set title "Estimate of each group"
set yrange [count + 0.5:0.5]
set ytics ()
do for [i = 1:count] { set ytics add (names[i] i) }
at(name) = known(name) ? when(name) : NaN
plot ARG2 using (at("estimate")):($0 + 1):(at("low")):(at("high")):($0 + 1) with xerrorbars \
    pointtype 7 pointsize 0.8 linewidth 2 linecolor variable, NaN
unset multiplot
