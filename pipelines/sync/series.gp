# A column for each of the first examples, which ARG2 lists: statuses above, coherence below.
array coupling[3]
stats ARG2 every ::0::2 using (coupling[int($0) + 1] = column("coupling")) nooutput
across = STATS_records
# An example begins where the time is 0.
of(name) = (example = ($0 == 0 ? 0 : example) + (column("time") == 0), example == e && known(name) ? column(name) : NaN)
stats ARG1 using "time" nooutput

eval canvas(520)
set xrange [0:STATS_max > 0 ? STATS_max : 1]
set yrange [0:1.02]
set key at graph 1, 0.35 right center
set multiplot layout 2, across columnsfirst
do for [e = 1:across] {
    if (e > 1) { unset key }
    set title sprintf("coupling %g", coupling[e]) offset 0, -0.7
    set xlabel " "
    set ylabel (e == 1 ? "share of the agents" : " ")
    plot ARG1 using "time":(of("S")) with lines linetype 1 title "susceptible", \
         "" using "time":(of("I")) with lines linetype 2 title "infected", \
         "" using "time":(of("R")) with lines linetype 3 title "removed"
    set title " "
    set xlabel "time"
    set ylabel (e == 1 ? "coherence" : " ")
    plot ARG1 using "time":(of("coherence_infected")) with lines linetype 2 linewidth 1 title "infected", \
         "" using "time":(of("coherence_rest")) with lines linetype 6 linewidth 1 title "rest", \
         "" using "time":(of("coherence")) with lines linetype 7 linewidth 1.2 title "all"
}
unset multiplot
