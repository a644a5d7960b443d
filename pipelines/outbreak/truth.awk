# The outbreaks, with a week of zeros after each, so that forecasts of its end are scored. Columns are
# counted from the right, because a quoted name of a graph may hold a tab.
BEGIN {
    FS = OFS = "\t"
    CONVFMT = "%.15g"
}
{
    print
}
NR == 1 {
    for (i = 1; i <= NF; i++)
        before_end[$i] = NF - i
}
NR > 1 && $(NF - before_end["I"]) == 0 {
    for (day = 1; day <= 7; day++) {
        $(NF - before_end["time"]) += 1
        print
    }
}
