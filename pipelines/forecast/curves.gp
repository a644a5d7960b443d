# A panel per region: the data, and over it the rows of kind ARG2.
day = 86400
shown = 150 * day
array region[100]; array first[100]; array last[100]; array top[100]
do for [i = 1:100] { first[i] = 1e18; last[i] = -1e18; top[i] = 1e-9 }
panel(dummy) = int(column("panel"))
is(kind) = strcol("kind") eq kind

# Gnuplot is slow, so each curve reads only the stretch of rows that holds its panel and kind.
array from[400]; array to[400]
do for [i = 1:400] { from[i] = 0; to[i] = 0 }
curve(p, kind) = 4 * p - (kind eq "data" ? 0 : kind eq "band" ? 1 : kind eq ARG2 ? 2 : 3)
stats ARG1 using (p = panel(0), region[p] = strcol("region"), \
    c = curve(p, strcol("kind")), from[c] = to[c] ? from[c] : int($0), to[c] = int($0) + 1, \
    is(ARG2) ? (t = date("date"), first[p] = t < first[p] ? t : first[p], \
                last[p] = t > last[p] ? t : last[p]) : 0, p) nooutput
panels = int(STATS_max)

# The backtest is drawn for its last weeks, where single forecasts can be told apart.
do for [p = 1:panels] { if (ARG2 eq "backtest" && first[p] < last[p] - shown) { first[p] = last[p] - shown } }

# Five times the horizon of data go before the forecast. The scale is the data's, so that one wild
# forecast cannot flatten the rest.
height(dummy) = column(is("band") ? "highest" : "cases")
lead(p) = ARG2 eq "forecast" ? 5 * (last[p] - first[p] + day) : 14 * day
stats ARG1 using (p = panel(0), t = date("date"), \
    (is("data") || ARG2 eq "forecast" && !is("backtest")) && t >= first[p] - lead(p) && t <= last[p] \
    && known("cases") && height(0) > top[p] ? top[p] = height(0) : 0) nooutput

across = panels > 1 ? 2 : 1
down = (panels + across - 1) / across
eval canvas(down * 220 + 20)
eval dates_on_x
unset key
set format y "%.10g"
set lmargin 9
set rmargin 5
set tmargin 2
set bmargin 2.5
set multiplot layout down, across
do for [p = 1:panels] {
    if (last[p] < 0) { set multiplot next; continue }
    if (top[p] <= 1e-9) { top[p] = 1 }
    set title region[p] offset 0, -0.7
    set xrange [first[p] - lead(p):last[p] + day]
    set yrange [0:1.15 * top[p]]
    # gnuplot would round a step of several weeks to months.
    step = 7 * day * ceil((last[p] - first[p] + lead(p)) / (7 * day) / (across == 2 ? 3.5 : 7))
    set xtics ()
    set for [i = 0:7] xtics add (strftime("%Y-%m-%d", last[p] - i * step) last[p] - i * step)
    set ytics ceil(top[p] / 3.0 / 10.0 ** floor(log10(top[p] / 3.0))) * 10.0 ** floor(log10(top[p] / 3.0))
    unset mxtics
    band(name) = panel(0) == p && is("band") && ARG2 eq "forecast" && known(name) ? column(name) : NaN
    marked(word) = panel(0) == p && strcol("mark") eq word
    b = curve(p, "band"); d = curve(p, "data"); f = curve(p, ARG2)
    plot ARG1 every ::from[b]::to[b] using (date("date")):(band("lowest")):(band("highest")) \
             with filledcurves linecolor rgb "#f8e2d0", \
         "" every ::from[b]::to[b] using (date("date")):(band("low")):(band("cases")) \
             with filledcurves linecolor rgb "#efbb94", \
         "" every ::from[d]::to[d] using (date("date")):(panel(0) == p && is("data") ? column("cases") : NaN) \
             with lines linecolor rgb grey linewidth 1.2, \
         "" every ::from[d]::to[d] using (date("date")):(marked("missing") ? 0 : NaN) \
             with points linecolor rgb "#000000" pointtype 2 pointsize 0.6, \
         "" every ::from[d]::to[d] using (date("date")):(marked("repaired") ? column("cases") : NaN) \
             with points linetype 1 linewidth 1.2 pointtype 6 pointsize 0.7, \
         "" every ::from[f]::to[f] using (date("date")):(panel(0) == p && is(ARG2) ? column("cases") : NaN) \
             with linespoints linetype 2 linewidth 1.3 pointtype 7 pointinterval (ARG2 eq "forecast" ? 1 : 1e6) \
             pointsize (ARG2 eq "forecast" ? 0.5 : 0)
}
unset multiplot
