# Labels the x axis for the times in the file `times`. Unix seconds, in the range of shared.mlr, become dates.
eval times_on_x("times")
if (!dated && STATS_min > 3e8 && STATS_max < 4.2e9) {
    eval dates_on_x
    if (STATS_max - STATS_min < 4 * 86400) { eval hours_on_x }
}
