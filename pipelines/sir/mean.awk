# The mean of the runs that infected over a tenth of the population, or of all if none did.
# It reads the table twice: first for how each run ends.
BEGIN {
    FS = OFS = "\t"
    OFMT = "%.15g"
}
FNR == 1 {
    for (i = 1; i <= NF; i++)
        at[$i] = i
    if (!("run" in at && "time" in at && "S" in at && "I" in at && "R" in at)) {
        print "SIMULATE must write the columns run, time, S, I and R" > "/dev/stderr"
        exit 1
    }
    for (run in major)
        any = any || major[run]
    next
}
{
    run = $at["run"]; time = $at["time"]; S = $at["S"]; I = $at["I"]; R = $at["R"]
}
NR == FNR {
    major[run] = I + R > (S + I + R) / 10
    next
}
major[run] || !any {
    if (!runs[time]++)
        times[++count] = time
    susceptible[time] += S; infected[time] += I; recovered[time] += R
}
END {
    print "time", "S", "I", "R"
    for (i = 1; i <= count; i++) {
        time = times[i]
        print time, susceptible[time] / runs[time], infected[time] / runs[time], recovered[time] / runs[time]
    }
}
