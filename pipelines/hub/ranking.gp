# Each model's relative interval score, best first. ARG2 is the model to pick out.
stats ARG1 using "relative_wis" nooutput
eval canvas(22 * STATS_records + 90)
unset key
unset grid
set yrange [STATS_records - 0.4:-0.6]
set ytics scale 0
# A far-off model's bar is cut, and keeps its number.
widest = STATS_max > 2 ? 2 : STATS_max
bar(dummy) = column("relative_wis") > widest ? widest : column("relative_wis")
set xrange [0:1.12 * widest]
set xlabel "relative interval score (lower is better)"
set arrow from 1, graph 0 to 1, graph 1 nohead linecolor rgb "#555555" dashtype 2 back
plot ARG1 using (0):0:(0):(bar(0)):($0 - 0.35):($0 + 0.35):(strcol("model") eq ARG2 ? 0xd55e00 : 0x9a9a9a):ytic(1) \
         with boxxyerror linecolor rgb variable, \
     "" using (bar(0)):0:(sprintf("%.2f", column("relative_wis"))) with labels left offset 0.5, 0
