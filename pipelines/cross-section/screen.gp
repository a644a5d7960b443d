# The 25 candidates with the lowest p. Those with q at most 0.05 are coloured.
stats ARG1 using (known("delta_nrmse") ? column("delta_nrmse") : 0) nooutput
count = STATS_records < 25 ? STATS_records : 25
eval canvas(20 * count + 80)
unset key
unset grid
set grid xtics linecolor rgb "#e6e6e6" linewidth 1 dashtype solid
set yrange [count - 0.4:-0.6]
set xrange [(STATS_min < 0 ? 1.05 * STATS_min : 0) - 0.001:(STATS_max > 0 ? 1.05 * STATS_max : 0) + 0.001]
set ytics scale 0
set xlabel "median change in NRMSE when the candidate joins"
delta(dummy) = known("delta_nrmse") ? column("delta_nrmse") : 0
plot ARG1 every ::0::count - 1 using (0):0:(0):(delta(0)):($0 - 0.35):($0 + 0.35): \
    (known("q") && column("q") <= 0.05 ? 0xd55e00 : 0x9a9a9a):ytic(short(strcol("candidate"), 40)) \
    with boxxyerror linecolor rgb variable
