# Each column's counts as points, with the fit's predictions in their band, and least squares dashed.
array names[4] = ["susceptible", "infected", "recovered", "new cases"]
array present[4] = [0, 0, 0, 0]
dated = 0
has_band = 0
stats ARG1 using (present[int(column("column"))] = 1, dated = dated || strcol("time")[5:5] eq "-" \
    && strlen(strcol("time")) == 10, has_band = has_band || known("low"), 0) nooutput
rows = STATS_records
if (dated) { eval dates_on_x } else { set xlabel "time" }
when(dummy) = dated ? date("time") : column("time")
if (dated) {
    stats ARG1 using (when(0)) nooutput
    set xtics 86400 * ceil((STATS_max - STATS_min + 1) / 86400 / 6)
    unset mxtics
}
value_of(k, name) = column("column") == k && known(name) ? column(name) : NaN
shown = ""
do for [k = 1:4] { if (present[k]) { shown = shown . " " . k } }
set datafile missing NaN
set key top center outside horizontal
set rmargin 6
set offsets 0, 0, 1e-9, 0
edge(k, name) = value_of(k, has_band ? name : "data")
plot for [k in shown] ARG1 using (when(0)):(edge(k + 0, "low")):(edge(k + 0, "high")) \
         with filledcurves linetype k + 0 fillstyle transparent solid 0.2 noborder notitle, \
     for [k in shown] ARG1 using (when(0)):(value_of(k + 0, "data")) with points linetype k + 0 \
         pointtype 6 pointsize (rows > 400 ? 0.25 : 0.7) linewidth 1 notitle, \
     for [k in shown] "" using (when(0)):(value_of(k + 0, "squares")) with lines linetype k + 0 \
         linewidth 1 dashtype 2 notitle, \
     for [k in shown] "" using (when(0)):(value_of(k + 0, "fit")) with lines linetype k + 0 title names[k + 0]
