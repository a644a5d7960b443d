# A panel for each measure in ARG2: every rule's mean, in a band of one standard deviation.
rules = "random sensitivity structure hybrid"
array colour[4] = [7, 3, 1, 2]
array rule_of[100]; array choices_of[100]; array dash_of[100]; array first[101]
choices(dummy) = strcol("choices") eq "all" ? 0 : column("choices")
rule(dummy) = sum [r = 1:4] (strcol("rule") eq word(rules, r) ? r : 0)
is(c) = rule_of[c] == rule(0) && choices_of[c] == choices(0)
curves = 0
stats ARG1 using (curves > 0 && is(curves) ? 0 : (curves = curves + 1, first[curves] = int($0), \
    rule_of[curves] = rule(0), choices_of[curves] = choices(0), \
    dash_of[curves] = curves > 1 && rule_of[curves - 1] == rule(0) ? dash_of[curves - 1] + 1 : 1), \
    column("density")) nooutput
first[curves + 1] = STATS_records
name(c) = word(rules, rule_of[c]).(rule_of[c] == 1 ? "" : choices_of[c] > 0 ? sprintf(" %d", choices_of[c]) : " all")
height_of(spread) = !known(measure."_mean") ? NaN : column(measure."_mean") + \
    (spread != 0 && known(measure."_stddev") ? spread * column(measure."_stddev") : 0)

panels = words(ARG2)
across = panels > 1 ? 2 : 1
down = panels / across
height = (down > 1 ? 250 : 320) * down + 60
eval canvas(height)
set xrange [0:STATS_max]
set multiplot layout down, across margins 0.07, 0.98, 70.0 / height, 1 - 75.0 / height spacing 0.08, 75.0 / height
do for [p = 1:panels] {
    measure = word(ARG2, p)
    set title measure offset 0, -0.7
    set xlabel (p > panels - across ? "links per node" : "")
    set autoscale y
    if (measure[1:1] eq "g" || measure eq "yield") { set yrange [0:* < 1.02] }
    if (p == 1) { set key at screen 0.5, 0.995 center top vertical maxrows 2 samplen 3 } else { unset key }
    plot for [c = 1:curves] ARG1 every ::first[c]::first[c + 1] - 1 \
             using "density":(height_of(-1)):(height_of(1)) with filledcurves \
             linetype colour[rule_of[c]] fillstyle transparent solid 0.15 notitle, \
         for [c = 1:curves] "" every ::first[c]::first[c + 1] - 1 using "density":(height_of(0)) with lines \
             linetype colour[rule_of[c]] linewidth 1.6 dashtype dash_of[c] title name(c), \
         0 with lines linecolor rgb grey linewidth 0.5 notitle
}
unset multiplot
